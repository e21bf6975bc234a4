"""SigLIP's two towers, arranged for a processor.

They compute what the library's model does, from the same weights, but spend nearly all of their
time in matrix products.
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# The number of rows that a packed matrix is laid out for. Any other works too.
USUAL_ROWS = 784


class Dense:
    """A linear layer, narrowed and laid out for the processor once, not per batch."""

    def __init__(self, layer: Any, dtype: torch.dtype, *, gelu: bool = False) -> None:
        self.weight, self.bias = layer.weight.detach().to(dtype), layer.bias.detach().to(dtype)
        self.gelu = gelu
        if dtype == torch.bfloat16:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, USUAL_ROWS)

    def __call__(self, rows: Tensor) -> Tensor:
        rows = rows.to(self.bias.dtype)
        if self.weight.is_mkldnn:
            then: tuple[Any, ...] = ("gelu", [], "tanh") if self.gelu else ("none", [], "")
            rows = torch.ops.mkldnn._linear_pointwise(rows, self.weight, self.bias, *then)
            return rows
        rows = functional.linear(rows, self.weight, self.bias)
        return functional.gelu(rows, approximate="tanh") if self.gelu else rows


class Layer:
    def __init__(self, source: Any, dtype: torch.dtype) -> None:
        attention = source.self_attn
        self.heads, self.scale, self.dtype = attention.num_heads, attention.scale, dtype
        self.first_norm, self.second_norm = source.layer_norm1, source.layer_norm2
        self.ask = [Dense(getattr(attention, f"{part}_proj"), dtype) for part in "qkv"]
        self.tell = Dense(attention.out_proj, dtype)
        self.widen = Dense(source.mlp.fc1, dtype, gelu=True)
        self.narrow = Dense(source.mlp.fc2, dtype)

    def __call__(self, patches: Tensor) -> Tensor:
        normed = self.first_norm(patches).to(self.dtype)
        queries, keys, values = (
            part(normed).unflatten(-1, (self.heads, -1)).transpose(1, 2).contiguous()
            for part in self.ask
        )
        # For so few patches this is quicker than torch's fused attention.
        attended = (queries.mul_(self.scale) @ keys.mT).softmax(-1) @ values
        patches += self.tell(attended.transpose(1, 2).flatten(2))
        patches += self.narrow(self.widen(self.second_norm(patches)))
        return patches


def suits(config: Any) -> bool:
    return bool(config.model_type == "siglip") and all(
        tower.hidden_act == "gelu_pytorch_tanh"
        for tower in (config.text_config, config.vision_config)
    )


class TextTower:
    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        self.model = model
        self.layers = [Layer(layer, dtype) for layer in model.encoder.layers]

    def __call__(self, ids: Tensor) -> Tensor:
        tokens = self.model.embeddings(input_ids=ids)
        for layer in self.layers:
            tokens = layer(tokens)
        return torch.as_tensor(self.model.head(self.model.final_layer_norm(tokens[:, -1])))


class PictureTower:
    """It takes pictures of any size, and its time falls with the number of patches."""

    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        self.model, self.dtype = model, dtype
        self.layers = [Layer(layer, dtype) for layer in model.encoder.layers]

    def __call__(self, pixels: Tensor) -> Tensor:
        embeddings = self.model.embeddings
        with torch.autocast("cpu", torch.bfloat16, enabled=self.dtype == torch.bfloat16):
            grid = embeddings.patch_embedding(pixels)
        side = math.isqrt(embeddings.num_positions)
        positions = embeddings.position_embedding.weight.T.reshape(1, -1, side, side)
        # Neighbouring positions are not alike, so the nearest does better than their mean.
        positions = functional.interpolate(positions, grid.shape[-2:], mode="nearest-exact")
        patches = (grid + positions).flatten(2).mT.contiguous()
        for layer in self.layers:
            patches = layer(patches)
        return self.pool(self.model.post_layernorm(patches))

    def pool(self, patches: Tensor) -> Tensor:
        """One fixed query attends to all patches, so only their weighted means are projected."""
        head = self.model.head
        attention = head.attention
        by_head = (3, attention.num_heads, attention.head_dim)
        to_query, to_key, to_value = attention.in_proj_weight.unflatten(0, by_head)
        query_bias, _, value_bias = attention.in_proj_bias.unflatten(0, by_head)
        query = (to_query @ head.probe.flatten() + query_bias) * attention.head_dim**-0.5
        scores = patches @ torch.einsum("hd,hdw->wh", query, to_key)
        means = scores.softmax(1).mT @ patches
        values = torch.einsum("bhw,hdw->bhd", means, to_value) + value_bias
        pooled = attention.out_proj(values.flatten(1))
        return torch.add(pooled, head.mlp(head.layernorm(pooled)))
