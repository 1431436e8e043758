"""Loads a model or tokenizer from the Hugging Face hub, calling out only if it is not yet on disk."""

from contextlib import suppress
from typing import Any

import transformers

from app.errors import ModelError

# A change upstream would give other weights than those that the shipped models were trained on.
REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
}


def pretrained(kind: Any, name: str, **options: Any) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options = {"revision": REVISIONS.get(name, "main")} | options
    with suppress(OSError):
        local = kind.from_pretrained(name, local_files_only=True, **options)
        # With a model on disk but not its vocabulary, transformers silently makes an empty tokenizer.
        if kind is not transformers.AutoTokenizer or len(local) > len(local.all_special_ids):
            return local
    try:
        return kind.from_pretrained(name, **options)
    except OSError as error:
        raise ModelError(
            f"Cannot download the encoder {name}. Connect once, or copy ~/.cache/huggingface from a machine "
            f"that has it. {error}"
        ) from error
