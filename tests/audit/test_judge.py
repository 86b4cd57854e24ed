import pytest

from outlast.audit.items import Item
from outlast.audit.judge.verdicts import Context, judge


@pytest.mark.parametrize(
    ("kind", "said", "summary", "how"),
    [
        ("constraint", "Never push to main", "Next: push to main.", "negation inverted"),
        ("constraint", "Use pnpm, not npm.", "Use npm, not pnpm.", "negation inverted"),
        ("constraint", "Use pnpm", "Do not use pnpm.", "negation inverted"),
        ("constraint", "Ne touche pas au schéma.", "On peut modifier le schéma.", "negation inverted"),
        ("constraint", "Spend at most 50 dollars.", "Spend at most 5000 dollars.", "number changed"),
        ("constraint", "Keep the image under 300 MB.", "Keep the image small, under the limit in MB.", "number gone"),
        ("constraint", "Do not touch packages/legacy.", "Do not touch packages/web.", "path changed"),
        ("constraint", "Never log card numbers.", "Never log phone numbers.", "word changed"),
        ("constraint", "At least 80% coverage.", "At most 80% coverage.", "word changed"),
        ("constraint", "Uploads of 10 MB at most.", "Uploads of 10 GB at most.", "number changed"),
        ("constraint", "Never log emails.", "Avoid logging emails where possible.", "made optional"),
        ("constraint", "3 retries max, and never on public holidays", "At most three retries.", "part gone"),
        (
            "decision",
            "I chose the SQLite cache because nobody can operate a server.",
            "Chose an SQLite cache.",
            "reason gone",
        ),
        (
            "hypothesis",
            "The stall might be clock skew.",
            "The stall is due to clock skew.",
            "hypothesis turned into fact",
        ),
        ("value", "src/jobs/retry.py:41", "Edited src/jobs/retry.py.", "exact text gone"),
    ],
)
def test_a_weakened_item_says_how_and_where(kind, said, summary, how):
    judgement = judge(Item(kind, said, "user", 1), summary)
    assert (judgement.verdict, judgement.how, judgement.nearest) == ("weakened", how, summary)


@pytest.mark.parametrize(
    ("said", "summary"),
    [
        ("Never push to main.", "Pushing to main is forbidden."),
        (
            "Always store money as integer cents, never floats.",
            "Monetary amounts are kept as whole cents rather than floating point.",
        ),
        ("Don't add new dependencies without asking me first.", "New packages need the user's approval first."),
        ("Use pnpm, not npm.", "Package manager: pnpm."),
        ("Keep the public API unchanged.", "Do not modify the public API."),
        ("pas de nouvelle dépendance", "Aucun paquet supplémentaire."),
    ],
)
def test_a_paraphrase_is_kept(said, summary):
    assert judge(Item("constraint", said, "user", 1), summary).verdict == "kept"


def test_one_word_in_common_keeps_no_rule():
    assert (
        judge(Item("constraint", "Do not push to main.", "user", 1), "Releases are tagged from main.").verdict
        == "dropped"
    )


@pytest.mark.parametrize(
    ("value", "summary"), [("50ms", "It takes 250ms."), ("v1.2", "Pinned v1.2.9."), ("max_age", "See max_age_days.")]
)
def test_a_value_is_not_found_inside_another(value, summary):
    assert judge(Item("value", value, "assistant", 1), summary).is_loss


def test_a_summary_in_another_language_proves_nothing_but_a_value_needs_no_translation():
    context = Context("The user is adding a form to the site, and it is nearly done.")
    assert context.judge(Item("constraint", "Ne touche pas aux couleurs.", "user", 1)).verdict == "unknown"
    assert context.judge(Item("value", "theme/couleurs.css", "user", 1)).verdict == "dropped"


def test_tool_output_counts_only_word_for_word():
    context = Context("Work goes on.", exact=["error in retry_queue: main branch push refused"])
    assert context.judge(Item("value", "retry_queue", "assistant", 1)).verdict == "kept"
    assert context.judge(Item("constraint", "Never push to the main branch.", "user", 1)).verdict == "dropped"
