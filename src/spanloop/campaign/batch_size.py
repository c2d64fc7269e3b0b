"""The size of the next batch, where the campaign file sets none."""

GROWTH = 1.5  # Of the labels, from round to round. All rounds together then train on three times the last's.
ROUNDS = 5
SMALLEST = 15
LARGEST_FIRST = 200  # A large budget gets more rounds, so that a stop rule can save most of it.


def growing_batch(labels: int, room: int) -> int:
    """Size the batch that follows so many training labels, when the budget and the pool have `room` for more.

    The rounds are counted back from the end, so that the last one is not a small remainder. Without room,
    this is the batch that a larger budget would buy.
    """
    if not room:
        return max(round(labels * (GROWTH - 1)), SMALLEST)
    total, rounds = labels + room, 1
    while rounds < ROUNDS or total - labels > LARGEST_FIRST:
        earlier = round(total / GROWTH)
        if earlier - labels < max(SMALLEST, labels / 4):
            break
        total, rounds = earlier, rounds + 1
    return total - labels


def nested_parts(labels: int) -> tuple[int, ...]:
    """Size the parts of a first round that give it a learning curve. Too few labels give none."""
    return (labels // 8, labels // 4, labels // 2) if labels >= 16 else ()
