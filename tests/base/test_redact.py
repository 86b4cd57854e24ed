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


FORMS = [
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
    "DB_PASS={}",
    "PGPASSWORD={} psql",
    "STRIPE_KEY={}",
    "SECRET_KEY_BASE={}",
    "API_KEY_PROD={}",
    "**Password:** {}",
    "- **API key**: `{}`",
    "| Password | {} |",
    "<password>{}</password>",
    "Server=db;Uid=sa;Pwd={};Encrypt=yes",
    "AccountName=shop;AccountKey={};EndpointSuffix=example.test",
    "os.environ['API_KEY'] = '{}'",
    'const dbPassword: string = "{}";',
    'headers.set("X-Api-Key", "{}")',
    '{{\\"token\\": \\"{}\\"}}',
    "$env:AUTH_TOKEN = '{}'",
    "mysql -u root -p{} shop",
    "sshpass -p '{}' ssh db",
    "docker login -u ci -p {} example.test",
    "redis-cli -h db -a {} ping",
    "deploy --api-key={} --verbose",
    "CREATE USER app IDENTIFIED BY '{}';",
    "the password for the staging database is {}",
    "パスワードは {} です",
    "パスワードは{}です",
    "use admin / {} to log in",
    "log in with dev@example.test / {}",
]
LETTERS = st.text("abcdefghABCDEFGH", min_size=3, max_size=6)


@given(st.tuples(LETTERS, st.integers(0, 999), LETTERS, st.integers(0, 9), LETTERS))
def test_a_secret_is_known_by_the_words_around_it(pieces):
    secret = "".join(map(str, pieces))
    assert [redact(form.format(secret)) for form in FORMS] == [form.format(MASK) for form in FORMS]


@given(st.sampled_from("()!#%&*+,-/:;=?@[]^_|~"))
def test_a_password_is_masked_whole_whatever_its_punctuation(mark):
    assert redact(f"DB_PASSWORD=Xk3{mark}Hunter2 make") == f"DB_PASSWORD={MASK} make"


@pytest.mark.parametrize("form", ["mysql --password {} shop", "AWS_SECRET_ACCESS_KEY={}", "DB_PASS={}", "token: '{}'"])
def test_an_assigned_value_is_masked_without_a_digit_in_it(form):
    assert redact(form.format("swordfish")) == form.format(MASK)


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
        "PASSWORD_MIN_LENGTH=12, TOKEN_URL=https://example.test/oauth2/v1a2, KMS_KEY_ID=a1b2c3d4e5f6",
        "if password == other: connect(password=db_password, token=b64decode(raw))",
        "tests pass: 12, PASS: test_sha256_of_v2, bypass=cache2x, monkey=a1b2c3d4e5f6",
        "cache_key=user_profile_v2, sort key: created_at, PWD=/srv/app/current",
        "mysql -u root -p shop && mkdir -p build2 && docker run -p 8080:80 web",
        "| Password | required | The login fails on Chrome / Firefox120",
        "docker login --password-stdin example.test",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


NAMES = ["password", "Password", "token", "secret", "API key", "key", "pass", "credentials", "login", "mot de passe"]
WORDS = st.text("aeéAbcst", min_size=1) | st.integers(0, 999).map(str) | st.sampled_from(["is", "for", *NAMES])
GAPS = st.sampled_from([" ", " ", ", ", ". ", ": ", " - ", "\n", " (", ") ", "? ", " / "])


@given(st.lists(st.tuples(WORDS, GAPS).map("".join)).map("".join), st.sampled_from(NAMES), GAPS, WORDS)
def test_prose_about_secrets_is_left_alone(before, name, gap, after):
    text = f"{before}{name}{gap}{after}."
    assert redact(text) == text


@given(
    st.lists(
        st.sampled_from([*TOKENS[:2], "password", "token", "=", ": ", " ", "'", "a1b2c3d4e5", "://", "@"])
        | st.text(max_size=3)
    ).map("".join)
)
def test_masking_twice_changes_nothing_more(text):
    assert redact(redact(text)) == redact(text)
