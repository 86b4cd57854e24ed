import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.base.redact import MASK, redact

BODY = "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"
# Joined at run time, so that no scanner takes this file for a leak.
TOKENS = [
    prefix + BODY
    for prefix in ("sk-", "sk-ant-api03-", "ghp_", "github_pat_", "glpat-", "AIza", "npm_", "sk_live_", "xoxb-1")
]
TOKENS += ["AKIA" + BODY.upper()[:16], f"eyJ{BODY}.{BODY}.{BODY}"]


@given(
    st.sampled_from(TOKENS),
    st.sampled_from(["", "use ", "KEY='", "(", "`"]),
    st.sampled_from(["", " now", "'", ")", "`"]),
)
def test_a_vendors_token_is_masked_anywhere(token, before, after):
    assert redact(before + token + after) == before + MASK + after


@pytest.mark.parametrize(
    "form",
    [
        "DB_PASSWORD={}",
        "the password is {}.",
        "le mot de passe : {}",
        '{{"api_key": "{}"}}',
        "export GITHUB_TOKEN={} && make",
        "client_secret: {}",
        "mysql --password {} shop",
        "postgres://app:{}@db:5432/shop",
        "Authorization: Bearer {}",
        "https://example.test/a?token={}&page=2",
        "curl -s -u admin:{} https://example.test",
    ],
)
def test_a_secret_is_known_by_the_words_around_it(form):
    assert redact(form.format("hunter2hunter2")) == form.format(MASK)


def test_the_value_of_a_flag_is_masked_without_a_digit_in_it():
    assert redact("mysql --password swordfish shop") == f"mysql --password {MASK} shop"


@pytest.mark.parametrize("end", ["\n-----END RSA PRIVATE KEY-----", ""])
def test_a_private_key_is_masked_even_when_cut(end):
    assert (
        redact("key:\n-----BEGIN RSA PRIVATE" + f" KEY-----\n{BODY}\n{BODY}{end}\nthen go") == f"key:\n{MASK}\nthen go"
    )


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fe12ab3c4d5e6f708192a3b4c5d6e7f80912a3b in src/auth/token.py:41",
        "id 3f2a9c1d-1111-4222-8333-444455556666, task-0123456789abcdef0123",
        "the password is hashed and the token is refreshed",
        "max_tokens=4096, password: str, token = os.environ['TOKEN']",
        "API_KEY=$OPENAI_API_KEY and postgres://app:${PASSWORD}@db",
        "https://example.test:8443/a@b and git@example.test:team/repo.git",
        "the primary key is order_id2; see sk-learn-compatible-estimators",
        "Bearer authentication is required",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@given(
    st.lists(
        st.sampled_from([*TOKENS[:2], "password", "token", "=", ": ", " ", "'", "a1b2c3d4e5", "://", "@"])
        | st.text(max_size=3)
    ).map("".join)
)
def test_masking_twice_changes_nothing_more(text):
    assert redact(redact(text)) == redact(text)
