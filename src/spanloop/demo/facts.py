"""The invented facts behind the demo's sample, and the ways to state them and ask for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wording:
    sentences: tuple[str, ...]  # {} stands for the answer
    questions: tuple[str, ...]


@dataclass(frozen=True)
class Fact:
    note: Wording
    letter: Wording


@dataclass(frozen=True)
class Kind:
    """Facts that take the same values, so that an answer's type alone does not give it away."""

    frequency: float
    values: tuple[str, ...]
    facts: tuple[Fact, ...]


def _list(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split("|"))


def _fact(note: str, note_questions: str, letter: str, letter_questions: str) -> Fact:
    return Fact(Wording(_list(note), _list(note_questions)), Wording(_list(letter), _list(letter_questions)))


_DRUGS = Kind(
    8,
    _list(
        """metformin | ramipril | amlodipine | sertraline | naproxen | omeprazole | bisoprolol | warfarin
        | gabapentin | prednisolone | amoxicillin | codeine | furosemide | folic acid | insulin glargine"""
    ),
    (
        _fact(
            "Commenced on {} today. | Will try {} from tonight. | First script for {} issued.",
            "Which drug was started? | What is the new medication? | What was added to the treatment?",
            "I have just introduced {}. | This week we began a trial of {}.",
            "Which medicine is new? | What has the patient started taking?",
        ),
        _fact(
            "{} discontinued. | Told to come off {}. | No longer takes {}. | Withdrew {} as it did not help.",
            "Which drug was stopped? | What medication has ended? | What was dropped from the treatment?",
            "We have given up on {}. | I asked them to cease {}.",
            "Which medicine was withdrawn? | What has the patient stopped taking?",
        ),
        _fact(
            "Came out in hives after {}. | {} once caused facial swelling. | Cannot tolerate {}.",
            "What is the patient allergic to? | Which drug must be avoided? | What gave a bad reaction?",
            "Please note that {} brings on a severe rash. | They once collapsed after a dose of {}.",
            "Which medicine is unsafe for them? | Is there a drug allergy?",
        ),
        _fact(
            "Remains on {} as before. | {} to carry on at the usual dose. | Has used {} daily for years.",
            "Which drug is unchanged? | What is the long-term medication? | What is still being taken?",
            "Their regular {} stays as it is. | I see no reason to alter the {}.",
            "Which medicine continues? | What is their usual treatment?",
        ),
    ),
)

_SYMPTOMS = Kind(
    6,
    _list(
        """chest pain | night sweats | dizziness | a dry cough | blurred vision | ankle swelling | nausea
        | shortness of breath | low back pain | palpitations | poor sleep | heartburn | numb fingers"""
    ),
    (
        _fact(
            "Attends with {}. | Mainly troubled by {}. | Booked in because of {}.",
            "What is the chief complaint? | Why did the patient come? | What prompted the visit?",
            "They came to me about {}. | What worries them most is {}.",
            "What is the reason for referral? | Which symptom is the main problem?",
        ),
        _fact(
            "Denies {}. | No {} at any point. | Asked about {}: none.",
            "Which symptom is absent? | What does the patient not have? | What complaint was never present?",
            "There has never been {}. | They do not report {}.",
            "Which symptom is denied? | What are they free of?",
        ),
        _fact(
            "Trouble with {} has settled. | Had {} last spring, now gone. | Fully over the bout of {}.",
            "Which symptom resolved? | What got better? | What has the patient recovered from?",
            "Happily, an episode of {} cleared by itself. | A spell of {} is behind them.",
            "Which symptom went away? | What has improved?",
        ),
    ),
)

_CONDITIONS = Kind(
    5,
    _list(
        """asthma | type 2 diabetes | gout | migraine | atrial fibrillation | coeliac disease | anaemia
        | glaucoma | epilepsy | kidney stones | rheumatoid arthritis | heart failure | psoriasis"""
    ),
    (
        _fact(
            "Impression: {}. | Picture fits {} best. | Most likely this is {}.",
            "What is the diagnosis? | What does the clinician suspect? | Which illness is to blame?",
            "I believe we are dealing with {}. | My working theory is {}.",
            "What does the writer think is wrong? | Which condition is suspected?",
        ),
        _fact(
            "Mother had {}. | Older brother lives with {}. | Both parents were treated for {}.",
            "What runs in the family? | Which illness did a relative have? | What is the family history?",
            "Their father suffered from {}. | An aunt and a sister have {}.",
            "Which condition affects a relative? | What might be inherited?",
        ),
        _fact(
            "{} excluded. | Work-up showed no sign of {}. | Reassured that it is not {}.",
            "What was ruled out? | Which diagnosis was rejected? | Which illness is off the table?",
            "We can safely discount {}. | Nothing supports the idea of {}.",
            "Which condition was excluded? | What is known not to be the cause?",
        ),
    ),
)

_PERIODS = Kind(
    4,
    tuple(f"{count} {unit}" for count in ("two", "three", "five", "six", "10") for unit in ("days", "weeks")),
    (
        _fact(
            "Unwell for {}. | It all began {} ago. | Has not felt right for {}.",
            "How long have the symptoms lasted? | When was the onset? | How old is the problem?",
            "The story goes back {}. | They have put up with this for {}.",
            "What is the duration of the illness? | How long have they been ill?",
        ),
        _fact(
            "Review in {}. | To be seen again after {}. | Recall set for {} from now.",
            "When is the follow-up? | How soon should the patient return? | When is the next appointment?",
            "I shall check on them in {}. | We meet once more in {}.",
            "When will the writer see them next? | How long until the next visit?",
        ),
        _fact(
            "Signed off for {}. | Fit note covers {}. | To stay home from the job for {}.",
            "How long is the sick leave? | How much time off work was given?",
            "Their employer has granted {} of rest. | I have certified an absence of {}.",
            "How long will they miss work? | What is the length of their leave?",
        ),
    ),
)

_TESTS = Kind(
    3,
    _list(
        """chest X-ray | thyroid panel | urine culture | ECG | liver ultrasound | full blood count | head CT
        | spirometry | lipid profile | skin biopsy"""
    ),
    (
        _fact(
            "{} requested. | Form given for {}. | Still waiting on the {}.",
            "Which test was ordered? | What investigation is pending? | Which result is not back yet?",
            "I have arranged the {} for next month. | The {} is yet to be done.",
            "Which test is outstanding? | What investigation is planned?",
        ),
        _fact(
            "{} unremarkable. | Nothing to see on the {}. | {} came back clear.",
            "Which test was normal? | What investigation was reassuring? | Which result was fine?",
            "The {} gave no cause for concern. | All was well on the {}.",
            "Which test showed nothing wrong? | What investigation was negative?",
        ),
        _fact(
            "{} flagged as urgent. | Worrying changes on the {}. | {} far from what it should be.",
            "Which test was abnormal? | What investigation found a problem? | Which result was bad?",
            "I was alarmed by the {}. | The {} turned up something unexpected.",
            "Which test raised concern? | What investigation was positive?",
        ),
    ),
)

_CLINICIANS = Kind(
    2,
    tuple(
        f"Dr {name}" for name in _list("Alderquill | Brennowe | Cazimar | Dunmarrow | Elsivar | Fenwhistle")
    ),
    (
        _fact(
            "Examined by {}. | Entry typed by {}. | {} ran the consultation.",
            "Who saw the patient? | Which doctor was on duty?",
            "They were assessed here by {}. | At our surgery they consulted {}.",
            "Who examined them? | Which doctor have they already met?",
        ),
        _fact(
            "Care passes to {}. | Will ask {} for a second opinion. | Sending on to {}.",
            "Who is the patient referred to? | Which specialist takes over?",
            "I hope {} can find them a slot. | Kindly add them to the list of {}.",
            "Who should see them next? | Which consultant is requested?",
        ),
    ),
)

_WEIGHTS = Kind(
    1.5,
    tuple(f"{kilograms} kg" for kilograms in range(58, 104)),
    (
        _fact(
            "Scales read {} this morning. | Now {} in light clothing.",
            "What is the current weight? | How heavy is the patient today?",
            "At present they are {}. | My nurse has just recorded {}.",
            "What do they weigh now? | What is the latest weight?",
        ),
        _fact(
            "Was {} a year back. | Old chart shows {}.",
            "What was the previous weight? | How heavy did the patient use to be?",
            "Last winter they were {}. | On joining the practice they were {}.",
            "What did they weigh before? | What is the earlier weight?",
        ),
        _fact(
            "Aiming for {}. | Hopes to reach {} by summer.",
            "What is the target weight? | How heavy should the patient become?",
            "We agreed to work towards {}. | Ideally they would be {}.",
            "What would they like to weigh? | What is the weight goal?",
        ),
    ),
)

_JOBS = Kind(
    1,
    _list("bus driver | teacher | welder | florist | night porter | baker | postal worker | piano tuner"),
    (
        _fact(
            "Employed as a {}. | Earns a living as a {}.",
            "What is the patient's occupation? | What job does the patient do?",
            "They are a {} by trade. | Being a {} keeps them busy.",
            "What is their line of work? | How are they employed?",
        ),
        _fact(
            "Married to a {}. | Husband is a {}. | Wife, a {}, helps at home.",
            "What is the spouse's occupation? | What job does the partner do?",
            "Their other half works as a {}. | They share a flat with their fiance, a {}.",
            "What is their partner's line of work? | How is their partner employed?",
        ),
    ),
)

FACTS = (_DRUGS, _SYMPTOMS, _CONDITIONS, _PERIODS, _TESTS, _CLINICIANS, _WEIGHTS, _JOBS)
