import gzip
import hashlib
import json
import pickle
import subprocess

import numpy as np
import pytest
from uv import find_uv_bin

from emolabel_config.errors import EmoLabelError
from emolabel_models.rankers import word_vectors
from emolabel_models.rankers.word_vectors import GENSIM_SCRIPT, load_vectors

EXPECTED = {"null": [1, -0.5, 0], "feel_good": [0.25, 2, 3], "café": [4, 5, 6]}
GLOVE = "null 1 -0.5 0\nfeel_good 2.5e-1 2 3\ncafé 4 5 6\n"
CSV = GLOVE.replace(" ", ",")


def loaded(source):
    words, vectors = load_vectors(source, [])
    return dict(zip(words, vectors.tolist(), strict=True))


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(word_vectors, "CACHE", tmp_path / "cache")


def binary_word2vec(vectors):
    rows = [f"{word} ".encode() + np.array(vector, "<f4").tobytes() + b"\n" for word, vector in vectors.items()]
    return f"{len(vectors)} 3\n".encode() + b"".join(rows)


def gensim_script(path, code):
    """A script with the same environment as the real one."""
    path.write_text(GENSIM_SCRIPT.read_text().partition('"""')[0] + code)
    return path


@pytest.mark.parametrize(
    "content",
    [
        GLOVE.encode(),
        GLOVE.replace("café", ". . . 7 8 9\ncafé").encode(),
        ("3 3\n" + GLOVE.replace("\n", " \n")).encode(),
        GLOVE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        GLOVE.replace(" ", "\t").encode("utf-16"),
        CSV.encode(),
        ("AffectiveSpace\n\nconcept,a,b,c\n" + CSV.replace("feel_good", '"Feel good"') + ",,,\n").encode(),
        CSV.replace(",", ";").replace(".", ",").encode(),
    ],
    ids=["glove", "word with spaces", "fasttext vec", "windows", "unicode text", "csv", "titled", "semicolons"],
)
def test_text_files(content, tmp_path):
    (tmp_path / "vectors").write_bytes(content)
    assert loaded(tmp_path / "vectors") == EXPECTED


@pytest.mark.parametrize("content", [f"3 3\n{GLOVE}".encode(), binary_word2vec(EXPECTED)], ids=["text", "binary"])
def test_gzipped_word2vec_files(content, tmp_path):
    (tmp_path / "vectors.gz").write_bytes(gzip.compress(content))
    assert loaded(tmp_path / "vectors.gz") == EXPECTED


def test_a_binary_file_is_converted_once_until_it_changes(tmp_path, monkeypatch):
    path = tmp_path / "vectors.bin"
    path.write_bytes(binary_word2vec(EXPECTED))
    assert loaded(path) == EXPECTED
    monkeypatch.setattr(word_vectors, "GENSIM_SCRIPT", tmp_path / "missing.py")
    assert loaded(path) == EXPECTED
    path.write_bytes(binary_word2vec({"other": [0, 1, 2]}))
    with pytest.raises(EmoLabelError, match="gensim could not be run"):
        loaded(path)


def test_a_binary_file_cut_short(tmp_path):
    (tmp_path / "vectors.bin").write_bytes(binary_word2vec(EXPECTED)[:-8])
    with pytest.raises(EmoLabelError, match=r"damaged or holds no word vectors \(unexpected end"):
        loaded(tmp_path / "vectors.bin")


def test_a_fasttext_model(tmp_path):
    maker = gensim_script(
        tmp_path / "make.py",
        "from gensim.models import fasttext\n"
        "model = fasttext.FastText([['sun', 'rain']] * 5, vector_size=4, bucket=10, epochs=1)\n"
        "fasttext.save_facebook_model(model, 'model.bin')\n"
        "print(model.wv['sun'].tolist())",
    )
    sun = subprocess.check_output([find_uv_bin(), "run", "-q", "--python", ">=3.11,<3.14", maker], cwd=tmp_path)
    assert loaded(tmp_path / "model.bin")["sun"] == pytest.approx(json.loads(sun))


def test_training_ignores_the_users_python_and_leaves_no_text_on_disk(tmp_path, monkeypatch):
    (tmp_path / ".python-version").write_text("3.14\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UV_PYTHON", "3.14")
    words, vectors = load_vectors("corpus", [f"Größe secret {number}" for number in range(100)])
    assert (sorted(words), vectors.shape) == (["grösse", "secret"], (2, 100))
    assert [path.name for path in tmp_path.iterdir()] == [".python-version"]


def test_the_lower_case_spelling_wins_in_a_cased_set(tmp_path):
    (tmp_path / "vectors").write_text("Joy 1 1\njoy 2 2\nParis 3 3\n")
    assert loaded(tmp_path / "vectors") == {"joy": [2, 2], "paris": [3, 3]}


@pytest.mark.parametrize(("name", "pack"), [("vectors.model", bytes), ("vectors.gz", gzip.compress)])
def test_gensims_own_format_is_a_pickle_and_is_refused(name, pack, tmp_path):
    (tmp_path / name).write_bytes(pack(pickle.dumps(EXPECTED)))
    with pytest.raises(EmoLabelError, match="is a pickle"):
        loaded(tmp_path / name)


@pytest.mark.parametrize("content", ["", "Just some prose.\n", GLOVE + "cut 1\n", "bad 1 x 3\n" + GLOVE])
def test_broken_files(content, tmp_path):
    (tmp_path / "vectors").write_text(content)
    with pytest.raises(EmoLabelError, match="damaged or holds no word vectors"):
        loaded(tmp_path / "vectors")


def test_a_mistyped_path_is_not_looked_for_online():
    with pytest.raises(EmoLabelError, match="There is no file"):
        loaded("glove.6B.50d.txt")


@pytest.fixture
def releases(tmp_path, monkeypatch):
    """gensim's real downloader, pointed at a folder that is laid out like its releases."""
    release = tmp_path / "releases" / "glove-tiny-3"
    release.mkdir(parents=True)
    packed = gzip.compress(f"3 3\n{GLOVE}".encode())
    (release / "glove-tiny-3.gz").write_bytes(packed)
    (release / "__init__.py").write_text("raise SystemExit('The downloaded script was run.')")
    entry = {"file_name": "glove-tiny-3.gz", "checksum": hashlib.md5(packed).hexdigest(), "parts": 1}
    (tmp_path / "list.json").write_text(json.dumps({"corpora": {}, "models": {"glove-tiny-3": entry}}))
    monkeypatch.setenv("GENSIM_DATA_DIR", str(tmp_path / "gensim-data"))
    redirected = (
        "import runpy\nfrom gensim import downloader\n"
        f"downloader.DOWNLOAD_BASE_URL = {release.parent.as_uri()!r}\n"
        f"downloader._load_info.__defaults__ = ({(tmp_path / 'list.json').as_uri()!r}, 'utf-8')\n"
        f"runpy.run_path({str(GENSIM_SCRIPT)!r}, run_name='__main__')"
    )
    monkeypatch.setattr(word_vectors, "GENSIM_SCRIPT", gensim_script(tmp_path / "redirected.py", redirected))
    return release


def test_a_set_is_downloaded_once_and_its_script_is_never_run(releases, capfd):
    assert loaded("glove-tiny-3") == EXPECTED
    assert capfd.readouterr().out == ""
    (releases / "glove-tiny-3.gz").unlink()
    assert loaded("glove-tiny-3") == EXPECTED


def test_an_unknown_set(releases):
    with pytest.raises(EmoLabelError, match="could not download glove-none-3"):
        loaded("glove-none-3")
