"""The yardstick for `builtin_speed`: `transformers` on each input in turn.

It runs in an environment of its own, because transformers needs an older `tokenizers`.
It reads {"folder", "inputs"} on stdin, and prints {"seconds", "cpu", "logits"}.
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
        started, cpu_before = time.perf_counter(), time.process_time()
        logits = [model(torch.tensor([ids])).logits[0].tolist() for ids in job["inputs"]]
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_before
    json.dump({"seconds": seconds, "cpu": cpu, "logits": logits}, sys.stdout)
