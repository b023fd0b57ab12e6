"""What the server admits, and what it makes of a student's text."""

import socket
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marking.samples import FIRST, SET, group_of, points
from ridgeline.common.errors import UserError
from ridgeline.gradebook.people.students import Student
from ridgeline.marking.answer_view import hiding
from ridgeline.marking.model import Block
from ridgeline.release.hints import folded
from ridgeline.reports.markdown import markdown_html
from ridgeline.reports.picture import Picture
from ridgeline.web.blocks import blocks_html
from ridgeline.web.marking_routes import marking_app

HERE = "http://127.0.0.1:8123"  # Flask's test client opens no socket


def test_only_the_page_itself_with_its_token_is_admitted(office):
    with office.api() as api:
        client = marking_app(lambda work: work(api), "secret").test_client()
        path = f"marks/{FIRST}/{group_of(api, 'sample_01')['id']}"

        def post(token="secret", base=HERE, origin=HERE, value=None):
            body = {"value": value or {"extra": 1}, "seen": []}
            headers = {"Origin": origin} if origin else {}
            return client.post(f"/{token}/{path}", base, json=body, headers=headers).status_code

        assert post(token="wrong") == post(token="é") == 403
        for origin in None, "null", "http://127.0.0.1:8124", "http://other.example":
            assert post(origin=origin) == 403
        assert post(base="http://other.example:8123", origin="http://other.example:8123") == 403
        for open_path in "/", "/question", "/static/keys.js", "/wrong/question":
            assert client.get(open_path, HERE).status_code == 403
        assert post(value={"extra": 1e99}) == post(value={"items": ["none"]}) == 400
        assert points(office, "sample_01") is None
        assert post() == 200 and points(office, "sample_01") == 1
        assert (
            "default-src 'none'" in client.get("/secret/", HERE).content_security_policy.to_header()
        )


def test_a_port_in_use_is_named(office):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="--port"):
        office.run("mark", SET, "--port", taken.getsockname()[1])


class _Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


_MARKUP = [
    "<script>x</script>",
    "<img src=x onerror=x>",
    "</math><style>",
    "&lt;a href=x&gt;",
    '![" onload="x](/a.png)',
    "![](data:image/svg+xml;base64,AAAA)",
    "[a](/b)",
    "x\\href{/b}{y}",
    '\\style{color:red" onclick="x}{y}',
    "\\unicode{x3C}img\\unicode{x3E}",
]
_PLACES = ["@", "$@$", "$$\\text{@}$$", "```@\n```", "\\begin{align}@\\end{align}", "$$x$$ (@)"]


@given(st.lists(st.sampled_from(_MARKUP), min_size=1, max_size=3))
def test_markup_stays_text_wherever_it_is(parts):
    for place in _PLACES:
        for tag, attributes in _Tags(markdown_html(place.replace("@", "".join(parts)))).found:
            assert tag in ("p", "pre", "code", "span", "div") or tag.startswith("m")
            assert not any(k in ("href", "src", "style") or k[:2] == "on" for k in attributes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$\lambda_1 < \frac12$", "<mi>λ</mi>"),
        (r"$a \text{ if a<b}$", "a&lt;b</mtext>"),
        (r"$$\begin{aligned}a&=b\\c&=d\end{aligned}$$", "<mtable"),
        (r"\begin{equation}a^2\end{equation}", "<msup>"),
        (r"$\frac{$", r"<code>\frac{</code>"),
        (r"$\def\a{xx}\def\b{\a\a}\b$", r"<code>\def"),
        ("$" + "{" * 900 + "x" + "}" * 900 + "$", "x"),
        ("[1]: ridge", "[1]: ridge"),
        ("$$a\n# b\n" * 2000, "<pre>$$a"),
        ("|a|b|\n|-|-|\n|1|2|", "<td>2</td>"),
    ],
    ids=lambda text: text[:12],
)
def test_mathematics_is_set_or_shown_as_typed(text, expected):
    assert expected in markdown_html(text)


def test_a_lessons_hints_show_no_tags():
    html = blocks_html([Block("lesson", folded("predict", ["Use `@`.", "Add b."]))])
    assert "Hint 2 of 2 for predict" in html and "&lt;" not in html


def test_each_picture_is_shown_once():
    pictures = [Picture("image/png", b"one", "my plot.png"), Picture("image/gif", b"two")]
    assert markdown_html("![](attachment:my%20plot.png)" * 3, pictures).count("<img") == 2


def test_names_are_hidden_but_not_the_words_of_an_answer():
    ids = {"login": "ridge", "sis": "0012345", "canvas": "32", "email": "s1@school.example"}
    hide = hiding([Student(1, "sample_01", "One, Sample", True, ids)])
    for text in "Sample One", "one, sample", "SAMPLE_01", "0012345", "s1@school.example":
        assert hide(f"By {text}.") == "By [student]."
    assert hide("/home/ridge/hw") == "/home/[student]/hw"
    assert hide("login = 'ridge'  # SampleOne") == "login = '[student]'  # [student]"
    assert hide("**Name:** Sam\nBecause.") == "**Name:** [student]\nBecause."
    assert hide("*Also handed in: `sam's.v2.pdf`") == "*Also handed in: `[student].pdf`"
    kept = "In ridge, one of the 32 cars in the sample has a weight of 0.0012345."
    assert hide(kept) == kept


def test_a_name_is_hidden_in_turkish_capitals():
    assert hiding([Student(1, "s", "Sample Irmik", True, {})])("SAMPLE İRMİK") == "[student]"
