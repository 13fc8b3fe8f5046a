"""From a folder of raw text to shuffled shards, one paragraph a line."""

import random
from collections import defaultdict
from pathlib import Path

from tqdm import tqdm

from ..errors import InputError
from ..files import read_lines, replacing, text_files

_SHARDS = "[0-9][0-9][0-9][0-9].txt"


def write_shards(corpus: Path, output: Path, n_shards: int) -> None:
    """Deal the lines of every text file under `corpus` to shards, each a random sample."""
    files = text_files(corpus)
    if (
        any(not path.match(_SHARDS) for path in output.glob("*"))
        or output.resolve() == corpus.resolve()
    ):
        raise InputError(f"The shards would replace the files in {output}. Choose another folder.")
    rng = random.Random(0)
    with replacing(output) as scratch:
        scratch.mkdir()
        for file in tqdm(files, desc="shards", unit="file"):
            dealt = defaultdict(list)
            for line in read_lines(file):
                if words := line.split():
                    dealt[rng.randrange(n_shards)].append(" ".join(words) + "\n")
            for number, lines in dealt.items():
                with (scratch / f"{number:04}.txt").open("a", encoding="utf-8") as shard:
                    shard.writelines(lines)
        for path in list_shards(scratch):
            lines = list(read_lines(path))
            rng.shuffle(lines)
            path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def list_shards(folder: Path) -> list[Path]:
    shards = sorted(folder.glob(_SHARDS))
    if not shards:
        raise InputError(f"{folder} has no shards. Run the `shards` step on a corpus with text.")
    return shards
