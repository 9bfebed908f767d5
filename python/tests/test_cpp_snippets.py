"""Every C++ block in the docs is cut from a file that the tests compile and run."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```cpp\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SNIPPETS = [
    pytest.param(block, id=f"{page.name}-{number}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for number, block in enumerate(BLOCK.findall(page.read_text()))
]


def unindented(text):
    return "\n".join(line.strip() for line in text.strip().splitlines())


@pytest.mark.parametrize("snippet", SNIPPETS)
def test_snippet_is_part_of_an_example(snippet):
    sources = [path for path in (ROOT / "examples").iterdir() if path.suffix[1:2] in ("c", "h")]
    assert any(unindented(snippet) in unindented(path.read_text()) for path in sources)
