"""The PLS lesson's short and written questions, with their answers."""

from ridgeline.authoring import choice, number, written

QUESTIONS = [
    number(
        "answer_gap_at_two_components",
        points=1,
        prompt=(
            "With two components each, how much larger is PCR's cross-validated root mean squared "
            "error than PLS's? Give the difference, in octane numbers, to two decimal places."
        ),
        answer=0.655,
        within=0.011,
    ),
    choice(
        "answer_quietest_band",
        points=1,
        prompt=(
            "In the five-component fit, find the tallest peak, up or down, in each of these bands "
            "of wavelengths, in nanometres. In which band is it smallest?"
        ),
        options=["below 1100", "1100 to 1300", "1300 to 1500", "above 1500"],
        answer="below 1100",
    ),
    written(
        "why_training_error_misleads",
        prompt=(
            "With 15 components, PLS's training error is far below PCR's. In three or four "
            "sentences, explain why, say whether that makes it the better model, and say how many "
            "PLS components you would use and on what evidence."
        ),
        rubric={
            "You explain that PLS chooses its directions using the response, so it fits the "
            "training rows, noise included, faster than PCR.": 1,
            "You point out that its cross-validated error is no better, so the gain is "
            "overfitting.": 1,
            "You choose about 3 to 7 components, and justify that by cross-validated error.": 1,
        },
        model_answer=(
            "Each PLS direction is chosen to match what is still unexplained in the training "
            "octane numbers, and with 401 columns there is always one that matches their noise; "
            "PCR's directions ignore octane, so they cannot chase it. That does not make PLS the "
            "better model: at 15 components its cross-validated error is 0.23, against PCR's 0.22. "
            "I would use five components, where the cross-validated error has levelled off at "
            "0.21. Further ones lower only the training error."
        ),
    ),
    written(
        "why_directions_need_refitting",
        prompt=(
            "To save time, a colleague computes the PLS scores once, from all 60 samples, and then "
            "cross-validates only the regression of octane on those scores. In two or three "
            "sentences, say how their estimate of the error will be off and why, and what they "
            "should do instead."
        ),
        rubric={
            "You explain that the held-out octane numbers helped to choose the directions, so the "
            "estimated error is too low.": 1,
            "You say that the whole fit, directions included, must be redone on each fold's "
            "training rows.": 1,
        },
        model_answer=(
            "The estimate will be too low, because the directions were computed from every "
            "sample's octane number, so the scores of the held-out rows already carry their "
            "answers. Even pure noise would seem to predict well. They should standardize, find "
            "the directions and fit the slopes from each fold's training rows alone, and only "
            "then predict the held-out rows."
        ),
    ),
]
