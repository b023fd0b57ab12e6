"""The model selection lesson's short and written questions, with their answers."""

from ridgeline.authoring import number, written

QUESTIONS = [
    number(
        "answer_degree_where_variance_leads",
        points=1,
        prompt=(
            "For these seven samples, what is the lowest degree at which the variance is larger "
            "than the squared bias? Give a whole number."
        ),
        answer=3,
        within=0,
    ),
    number(
        "answer_subset_size_chosen",
        points=1,
        prompt=(
            "For best subset selection on Credit, how many columns does the one-standard-error "
            "rule choose? Give the number of columns, a whole number, and not its index."
        ),
        answer=4,
        within=0,
    ),
    written(
        "why_test_error_turns_up",
        prompt=(
            "Degrees 1 and 9 both predict worse than degree 5. In three or four sentences, say "
            "what goes wrong in each. If every laboratory measured 1,000 points in place of ten, "
            "which of the two would improve more, and why?"
        ),
        rubric={
            "You put degree 1's error down to bias: a line cannot follow the curve.": 1,
            "You put degree 9's error down to variance: it follows each sample's noise.": 1,
            "You explain that more data cuts variance but not bias, so degree 9 gains more.": 1,
        },
        model_answer=(
            "Degree 1 is biased: no straight line follows the curve, so all seven fits miss it in "
            "the same way. Degree 9 has little bias but high variance, because it passes through "
            "every noisy point and so changes from sample to sample. With 1,000 points the noise "
            "would average out and degree 9's variance would almost vanish, bringing its test "
            "error close to the noise variance. Degree 1 would gain little, since the best line "
            "is still a line."
        ),
    ),
    written(
        "why_noise_seemed_to_predict",
        prompt=(
            "Your `ridge_cv` never fits on a held-out row, yet its estimate for the patients we "
            "explored is far too good. In three or four sentences, say which step leaked and how "
            "that lowers the error. How would you get an honest estimate from those 50 patients "
            "alone, and roughly what would it show?"
        ),
        rubric={
            "You identify the leak: the ten columns were chosen using all 50 outcomes, the "
            "held-out ones included.": 1,
            "You explain that among 2,000 columns some match those outcomes by chance, in the "
            "held-out rows too.": 1,
            "You redo the selection inside each fold, and expect no gain over guessing the "
            "mean.": 1,
        },
        model_answer=(
            "The leak is the choice of the ten columns, which used the outcomes of all 50 "
            "patients before any fold was held out. Among 2,000 random columns some are "
            "correlated with those outcomes by chance, and we picked the ones that match in "
            "every fold, so the held-out rows were not new. For an honest estimate, choose the "
            "ten columns afresh from each fold's training rows, fit ridge there, and then predict "
            "the held-out rows. The error would be about the variance of the outcome, or worse."
        ),
    ),
]
