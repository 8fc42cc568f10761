"""A sentence-transformers model as a quantised ONNX graph, which needs no PyTorch to run.

It runs as a program, `python -m engine.vectors.exporting MODEL FOLDER`, so that the memory that
PyTorch takes goes back when it ends.
"""

import sys
import warnings
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer


class _Whole(torch.nn.Module):
    """With the model's own pooling and projection."""

    def __init__(self, model: SentenceTransformer) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor) -> Any:
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        return self.model(features)["sentence_embedding"]


def export(name: str, folder: Path) -> None:
    model = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager"})
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(model.max_seq_length)
    tokenizer.save(str(folder / "tokenizer.json"))
    plain = folder / "plain.onnx"
    torch.onnx.export(
        _Whole(model).eval(),
        (torch.tensor([tokenizer.encode("An example of a text").ids] * 2),),
        str(plain),
        input_names=["ids"],
        output_names=["vectors"],
        dynamic_axes={"ids": {0: "texts", 1: "tokens"}, "vectors": {0: "texts"}},
        dynamo=False,
    )
    quantize_dynamic(
        plain,
        folder / "model.onnx",
        per_channel=True,
        reduce_range=True,  # processors without VNNI overflow on whole bytes
        weight_type=QuantType.QInt8,
    )
    plain.unlink()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    try:
        export(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:  # the libraries raise many kinds; the caller shows this line
        print(str(error).strip().partition("\n")[0])
        sys.exit(1)
