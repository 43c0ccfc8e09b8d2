import re
import sys

from jupyter_client.manager import run_kernel


def test_the_manuals_examples_run_in_a_notebook(checkout, tmp_path):
    (tmp_path / "examples").symlink_to(checkout / "examples")
    cells = []
    for page in ("docs/python.md", "README.md"):
        blocks = re.findall(
            r"(?ms)^```(\w+)(?: title=(\S+))?\n(.*?)^```$", (checkout / page).read_text()
        )
        for language, title, content in blocks:
            if title:
                (tmp_path / title).write_text(content)
            elif language == "python":
                cells.append(content)
    outputs = []
    with run_kernel(cwd=tmp_path) as kernel:
        for cell in [f"import sys; assert sys.prefix == {sys.prefix!r}", *cells]:
            reply = kernel.execute_interactive(cell, output_hook=outputs.append, timeout=300)
            assert reply["content"]["status"] == "ok", (cell, reply["content"].get("evalue"))
    shown = [output["content"].get("data", {}).get("text/html", "") for output in outputs]
    assert any("Coefficients for pressure" in html for html in shown)
