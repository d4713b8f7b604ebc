"""Taking the weights out of a torch network, and refusing one that the weights alone would not reproduce."""

import gc
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

HARMLESS = ("Linear", "ReLU", "Dropout", "Flatten", "Identity", "Softmax", "LogSoftmax")


def layers_and_owners(given: Any) -> tuple[list[Any], list[Any]]:
    """The weights and biases in `given`, and the torch networks that they can be traced to."""
    torch = sys.modules.get("torch")  # If it is not loaded, nothing here came from it.
    if torch is None:
        return list(given), []
    if isinstance(given, torch.nn.Module):
        return list(given.parameters()), [given]

    # `network.parameters()` has not begun to run, and still holds the network.
    frame = getattr(given, "gi_frame", None)
    network = frame.f_locals.get("self") if frame else None
    layers = list(given)
    if isinstance(network, torch.nn.Module):
        return layers, [network]
    if not layers or not all(isinstance(layer, torch.Tensor) for layer in layers):
        return layers, []

    # A tensor does not know its network, so look through the networks in memory for one that has these.
    places = [layer.data_ptr() for layer in layers]
    networks = [thing for thing in gc.get_objects() if issubclass(type(thing), torch.nn.Module)]
    return layers, [network for network in networks if _places(network) == places]


def _places(network: Any) -> list[int]:
    try:
        return [weights.data_ptr() for weights in network.parameters()]
    except (AttributeError, RuntimeError, ValueError):  # Somebody's half-built network.
        return []


def check_kept(owners: list[Any], outputs: Callable[[np.ndarray], np.ndarray], inputs: int) -> None:
    """Refuse weights whose network computes something else than `outputs` does with them."""
    if owners and not any(_agrees(network, outputs, inputs) for network in owners):
        others = _other_layers(owners[0])
        cause = f"it has {' and '.join(others)}" if others else "its forward() does something else"
        raise ValueError(
            "A NetworkAgent is Linear layers with ReLU between, and this network would play differently: "
            f"{cause}. Train it with ReLU, or play it as it is with truco.EncodedAgent."
        )


def _agrees(network: Any, outputs: Callable[[np.ndarray], np.ndarray], inputs: int) -> bool:
    torch = sys.modules["torch"]
    features = np.random.default_rng(0).integers(2, size=(16, inputs)).astype(np.float32)
    modes = {module: module.training for module in network.modules()}
    try:
        with torch.no_grad():
            theirs = network.eval()(torch.from_numpy(features).to(next(network.parameters()))).float()
    except (TypeError, AttributeError, NotImplementedError):  # It needs more than features, or gives more.
        return not _other_layers(network)
    finally:
        for module, training in modes.items():
            module.training = training
    ours = torch.from_numpy(outputs(features))
    forms = (ours, ours.softmax(dim=1), ours.log_softmax(dim=1))  # The agent adds a softmax of its own.
    rounding = 1e-4 * float(theirs.abs().max())
    return theirs.shape == ours.shape and any(torch.allclose(form, theirs, atol=rounding) for form in forms)


def _other_layers(network: Any) -> list[str]:
    leaves = {type(module).__name__ for module in network.modules() if not list(module.children())}
    return sorted(leaves - {*HARMLESS, type(network).__name__})
