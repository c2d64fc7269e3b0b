"""The English words that EDA treats specially."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Contractions such as "isn't" need no entry: only words made of letters alone are ever edited.
NEGATIONS = _words(
    """no not never none nor neither nothing nobody nowhere non cannot without except unless hardly scarcely
    barely rarely seldom unable absent negative lack lacks lacked lacking deny denies denied denying
    aint arent cant couldnt didnt doesnt dont hadnt hasnt havent isnt shouldnt wasnt werent wont wouldnt"""
)

QUESTION_WORDS = _words("what which who whom whose when where why how whether")

NUMBERS = _words(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
    billion trillion dozen tens hundreds thousands millions billions dozens
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth
    seventieth eightieth ninetieth hundredth thousandth millionth
    half halves thirds quarter quarters once twice thrice double triple percent
    ii iii iv vi vii viii ix xi xii"""
)

# Changing one of these changes what is asked, or whether the answer is still true.
PROTECTED = NEGATIONS | QUESTION_WORDS | NUMBERS

# These may move or go, but get no synonyms: WordNet reads "in" as indium and "was" as Washington.
STOP_WORDS = _words(
    """a an the this that these those each every either both all any some such other another same own
    few many much more most less least several
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her
    hers herself it its itself they them their theirs themselves
    am is are was were be been being do does did done doing have has had having
    can could may might must shall should will would
    about above across after against along among around as at before behind below beside between beyond by
    down during for from in inside into near of off on onto out outside over per since through till to toward
    towards under until up upon via with within
    and or but so yet if because although though while whereas than
    again also already else even ever here there then now just only quite rather still too very
    thus however"""
)
