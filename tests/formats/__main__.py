"""Records a release's data folder: python -m tests.formats COMMIT VERSION"""

import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

from tests.formats import HERE, PASSWORD, contents
from tests.installation import Installation
from tests.news import item, labelled, overnight

ABROAD = [
    item("ko", "중앙은행, 금리 인상", "하늘시 중앙은행이 기준 금리를 올렸다.", source="하늘일보"),
    item("zh", "彗星将于黎明前出现", "青湾天文台拍到了一颗有两条尾巴的彗星。"),
    item(7, "Докеры бастуют", "В порту Хальверн докеры начали забастовку.", None, desk="north"),
]


def record(commit, version, folder):
    code, data = folder / "code", folder / "data"
    code.mkdir()
    tree = subprocess.check_output(["git", "archive", commit], cwd=HERE.parent.parent)
    subprocess.run(["tar", "-x"], input=tree, cwd=code, check=True)
    data.mkdir()
    (data / "secret-key").write_text("the key of a test fixture, which guards nothing")
    galpi = Installation(folder, [sys.executable, "-m", "portal"], embedded=True)
    galpi.environment |= {"PYTHONPATH": str(code), "PASSWORD": PASSWORD}

    galpi.run("corpus", "main", "--time-zone", "Asia/Seoul")
    galpi.run("import", galpi.file(labelled() + overnight() + ABROAD).name)
    galpi.run("train", "--method", "knn")
    galpi.script((HERE / "filling.py").read_text())
    galpi.run("train")
    if (code / "catalog/clusters").exists():
        galpi.run("cluster")
    expected = contents(galpi)

    with closing(sqlite3.connect(data / "galpi.sqlite3")) as database:
        database.execute("VACUUM")
    with ZipFile(HERE / f"{version}.zip", "w", ZIP_LZMA) as archive:
        archive.writestr("expected.json", json.dumps(expected, ensure_ascii=False, indent=1))
        for file in sorted(filter(Path.is_file, data.rglob("*"))):
            assert str(folder).encode() not in file.read_bytes(), f"{file} names this machine"
            archive.write(file, file.relative_to(folder))


with tempfile.TemporaryDirectory() as temporary:
    record(*sys.argv[1:], Path(temporary))
