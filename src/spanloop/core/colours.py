"""The colours of all charts."""

# Okabe and Ito's six and then four of Paul Tol's, which most colour-blind readers tell apart.
COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#D55E00",
    "#56B4E9",
    "#332288",
    "#999933",
    "#882255",
    "#44AA99",
)
