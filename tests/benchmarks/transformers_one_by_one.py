"""The yardstick for `builtin_speed`: `transformers` on each input in turn.

It runs in an environment of its own, because transformers needs an older `tokenizers`.
It reads {"folder", "inputs"} on stdin, and prints {"seconds", "logits"}.
"""

import json
import sys
import time

import torch
from transformers import AutoModelForSequenceClassification

if __name__ == "__main__":
    job = json.load(sys.stdin)
    model = AutoModelForSequenceClassification.from_pretrained(job["folder"], dtype=torch.float32)
    with torch.inference_mode():
        model.eval()(torch.tensor([job["inputs"][0]]))
        started = time.perf_counter()
        logits = [model(torch.tensor([ids])).logits[0].tolist() for ids in job["inputs"]]
    json.dump({"seconds": time.perf_counter() - started, "logits": logits}, sys.stdout)
