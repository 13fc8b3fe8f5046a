"""Downloading the labelled sets from their upstream repositories, at pinned commits."""

import json
from http.client import HTTPException
from itertools import product
from pathlib import Path
from urllib.request import urlopen

from tqdm import tqdm

from ..errors import InputError
from ..files import read_lines, write_bytes
from . import magpie, marked, openmwe, ratings, streusle, tratz

HOST = "https://raw.githubusercontent.com"

_TRATZ = (
    "vered1986/NC_embeddings/8dec4e2f7918ab7606abf61b9d90e4f2786a9652"
    "/source/evaluation/classification/data"
)
_STREUSLE = "nert-nlp/streusle/9eb4fa91fce7edc28dcfb3761a81dbbd473de9a9"
_DIMSUM = "dimsum16/dimsum-data/3af1dd34ce49783e0ab99f31e989dd6171f75433"
_PARSEME = "shivaat/VMWE-Identification/16e18c6f1772a1d91b3d93130dc890de9bf561e2/DATA"
_MAGPIE_USES = "vernadankers/mt_idioms/b7fb4ceec68e9b86726d8b2c8259290834eec6d6/data/magpie"
_MAGPIE = "hslh/magpie-corpus/7fa677b82b9a772dfa54bbdd0fb414412d73db3b"
_MAGPIE_SPLIT = "MAGPIE_filtered_split_typebased.jsonl"
_RATINGS = {
    "Reddy": "vered1986/panic/9f7556eab0daf98698dba6f4b13b4668b45ba928/compositionality/data",
    "NCTTI": "marcospln/nctti/98126bd4b848df91aedacd8dfcd0f44e71aaa210/data",
}
_OPENMWE = "nlp-waseda/OpenMWE/9bc8eabe680fa9168818c339a4054e5c9195c417"
_N_IDIOMS = 1727
_TIMEOUT = 60


def fetch(data: Path, host: str = HOST) -> None:
    """Download whichever files `data` lacks."""
    files = product(tratz.SPLITS.values(), tratz.FILES.values())
    sources = {f"tratz/{folder}/{name}": _TRATZ for folder, name in files}
    sources |= {f"streusle/{name}": _STREUSLE for name in streusle.FILES.values()}
    sources |= {file: _RATINGS[name] for name, file in ratings.FILES.items()}
    sources |= dict.fromkeys(marked.DIMSUM.values(), _DIMSUM)
    sources |= dict.fromkeys(marked.PARSEME.values(), _PARSEME)
    split = data / "magpie" / magpie.SPLIT_FILE
    # The split is written last, so it marks MAGPIE as complete.
    if not split.exists():
        sources |= {f"magpie/inputs/{n}.tsv": _MAGPIE_USES for n in range(_N_IDIOMS)}
        sources[f"magpie/{_MAGPIE_SPLIT}"] = _MAGPIE
    for name, repository in tqdm(sources.items(), desc="fetch", unit="file"):
        if not (data / name).exists():
            _download(f"{host}/{repository}/{name.partition('/')[2]}", data / name)
    if not split.exists():
        uses = map(json.loads, read_lines(data / "magpie" / _MAGPIE_SPLIT))
        parts = {
            use["idiom"]: {"tra": "train", "dev": "dev"}.get(use["split"][:3], "test")
            for use in uses
        }
        write_bytes(split, "".join(f"{idiom}\t{part}\n" for idiom, part in parts.items()).encode())


def fetch_openmwe(folder: Path, host: str = HOST) -> None:
    """Download whichever of OpenMWE's files `folder` lacks. Its README lists them."""
    if (folder / openmwe.ARCHIVE).exists():
        return
    readme = folder / "README.md"
    if not readme.exists():
        _download(f"{host}/{_OPENMWE}/{readme.name}", readme)
    for name in tqdm(openmwe.listed_files(readme), desc="fetch", unit="file"):
        if not (folder / name).exists():
            _download(f"{host}/{_OPENMWE}/{name}", folder / name)


def _download(url: str, path: Path) -> None:
    try:
        with urlopen(url, timeout=_TIMEOUT) as response:
            write_bytes(path, response.read())
    except (OSError, HTTPException) as error:
        raise InputError(
            f"Cannot download {url} ({error}). Rerun this step, or save the file as {path}."
        ) from error
