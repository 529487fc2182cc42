"""Tests of the installed wheel. `scripts/python-test.sh` runs them."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import loreport

ROOT = Path(__file__).resolve().parents[3]
CORPUS = os.environ.get("LOREPORT_CORPUS")
EFFECTS = "Dim [Notice -2]\nTorch [Ignore #Dim]\n"


class Wheel(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.effects = self.folder / "effects.txt"
        self.effects.write_text(EFFECTS)

    def test_a_workspace_renames_undoes_and_saves(self) -> None:
        workspace = loreport.Workspace(self.effects)
        workspace.find("Torch").delete()
        self.assertTrue(workspace.undo())
        workspace.find("Dim").rename("Dusk")
        workspace = loreport.Workspace.from_json(workspace.to_json())
        self.assertIn(loreport.Value("name", "Dim", "Dusk"), workspace.changes()[0].values)
        workspace.save()
        self.assertEqual(self.effects.read_text(), EFFECTS.replace("Dim", "Dusk"))

    def test_a_refusal_has_its_findings(self) -> None:
        with self.assertRaises(loreport.Error) as raised:
            loreport.rename(self.effects, "Dim", "Torch")
        self.assertEqual(raised.exception.findings[0].code, "taken-name")

    def test_the_functions_and_the_command_agree(self) -> None:
        copy = self.folder / "copy.txt"
        self.assertEqual(loreport.convert(self.effects, copy).changed, [str(copy)])
        self.assertEqual(loreport.read(copy)[0]["entry"]["modifiers"][0]["amount"], -2)
        self.assertEqual(loreport.check(copy), [])
        copy.write_text(EFFECTS.replace("-2", "-4"))
        command = [
            str(Path(sys.executable).with_name("loreport")),
            "diff",
            str(self.effects),
            str(copy),
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(
            (done.returncode, done.stdout), (1, loreport.diff(self.effects, copy).text)
        )

    @unittest.skipUnless(CORPUS, "needs LOREPORT_CORPUS")
    def test_the_script_in_the_docs_changes_only_prices(self) -> None:
        original = Path(CORPUS or "") / "releases/5.226.0/data"
        shutil.copytree(original, self.folder / "data", copy_function=shutil.copyfile)
        script = (ROOT / "docs/programming.md").read_text().split("```python\n")[1].split("```")[0]
        self.assertLessEqual(len(script.splitlines()), 10)
        subprocess.run([sys.executable, "-c", script], cwd=self.folder, check=True)
        changed = set()
        for old in original.glob("*.xml"):
            lines = [
                path.read_bytes().split(b"\n") for path in (old, self.folder / "data" / old.name)
            ]
            self.assertEqual(len(lines[0]), len(lines[1]))
            for was, now in zip(*lines):
                if was != now:
                    price = re.fullmatch(rb"(\s*<cost>)(\d+)(</cost>.*)", was)
                    assert price, was
                    raised = b"%d" % (int(price[2]) * 110 // 100)
                    self.assertEqual(now, price[1] + raised + price[3])
                    changed.add(old.name)
        self.assertLessEqual({"gear.xml", "vehicles.xml", "weapons.xml"}, changed)
