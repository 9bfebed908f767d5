"""Trains a small DETR whose steps never wait for the GPU. It exits with 1 unless the loss falls.

python examples/pytorch/train.py
torchrun --standalone --nproc-per-node 2 examples/pytorch/train.py
"""

import os
import sys

import torch
import torch.distributed as dist
from set_criterion import SetCriterion
from torch import Tensor, nn

from kuhn.torch import HungarianMatcher, Targets

IMAGES, QUERIES, LAYERS, CLASSES, MOST_TARGETS, WIDTH = 32, 8, 2, 3, 3, 32
STEPS, WARM_UP_STEPS = 50, 3


def draw_batch(device: torch.device) -> tuple[Tensor, Targets]:
    """In place of an encoder's output, an image is a noisy token for each of its objects."""
    counts = torch.randint(MOST_TARGETS + 1, (IMAGES,), device=device)
    labels = torch.randint(CLASSES, (IMAGES, MOST_TARGETS), device=device)
    boxes = 0.1 + 0.5 * torch.rand(IMAGES, MOST_TARGETS, 4, device=device)
    is_real = torch.arange(MOST_TARGETS, device=device) < counts[:, None]
    tokens = torch.cat([torch.eye(CLASSES, device=device)[labels], 6 * boxes - 2], -1)
    tokens = tokens * is_real[..., None]
    return tokens + 0.01 * torch.randn_like(tokens), Targets(labels, boxes, counts)


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(CLASSES + 4, WIDTH)
        self.queries = nn.Parameter(torch.randn(QUERIES, WIDTH))
        self.layers = nn.ModuleList(
            nn.TransformerDecoderLayer(WIDTH, 2, WIDTH, dropout=0, batch_first=True)
            for _ in range(LAYERS)
        )
        self.classify = nn.Linear(WIDTH, CLASSES + 1)
        self.locate = nn.Linear(WIDTH, 4)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        memory, states = self.embed(tokens), [self.queries.expand(len(tokens), -1, -1)]
        for layer in self.layers:
            states.append(layer(states[-1], memory))
        stacked = torch.stack(states[1:])
        return self.classify(stacked), self.locate(stacked).sigmoid()


def train(device: torch.device) -> tuple[float, float]:
    """The mean loss of the first steps, and of the last."""
    model: nn.Module = Detector().to(device)
    if dist.is_initialized():
        model = nn.parallel.DistributedDataParallel(model)
    criterion = SetCriterion(CLASSES, HungarianMatcher(1, 5, 2)).to(device)
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-2)
    losses = []
    for step in range(STEPS):
        # The first steps load kernels and arrange the gradients' buckets.
        if step == WARM_UP_STEPS and device.type == "cuda":
            torch.cuda.set_sync_debug_mode("error")
        tokens, targets = draw_batch(device)
        loss = criterion(*model(tokens), targets)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.detach())
    if device.type == "cuda":
        torch.cuda.set_sync_debug_mode("default")
    history = torch.stack(losses)
    return history[:WARM_UP_STEPS].mean().item(), history[-10:].mean().item()


def main() -> int:
    rank, processes = int(os.getenv("LOCAL_RANK", 0)), int(os.getenv("LOCAL_WORLD_SIZE", 1))
    has_gpus = torch.cuda.device_count() >= processes
    device = torch.device("cuda", rank) if has_gpus else torch.device("cpu")
    if has_gpus:
        torch.cuda.set_device(device)
    if dist.is_torchelastic_launched():
        dist.init_process_group("nccl" if has_gpus else "gloo")
    torch.manual_seed(int(os.getenv("RANK", 0)))
    early, late = train(device)
    print(f"Process {rank}, on {device}: the loss went from {early:.2f} to {late:.2f}")
    if dist.is_initialized():
        dist.destroy_process_group()
    return 0 if late < 0.8 * early else 1


if __name__ == "__main__":
    sys.exit(main())
