"""Loads a model or tokenizer from the Hugging Face hub, calling out only if it is not yet on disk."""

from typing import Any

import transformers

from app.errors import ModelError


def pretrained(kind: Any, name: str, **options: Any) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return kind.from_pretrained(name, local_files_only=True, **options)
    except OSError:
        try:
            return kind.from_pretrained(name, **options)
        except OSError as error:
            raise ModelError(f"Cannot download the encoder {name}: {error}") from error
