"""Integrated gradients of a sum of known functions: each input's share is its own change."""

import pytest
import torch

from transformer.runs.integration import MOST_POINTS, integrate


def integral_of(*terms):
    asked = []

    def sample(places):
        asked.extend(places)
        along = torch.tensor(places)[:, None].repeat(1, len(terms)).requires_grad_()
        total = sum(term(along[:, at]) for at, term in enumerate(terms))
        return {"values": total.detach(), "slopes": torch.autograd.grad(total.sum(), along)[0]}

    found = integrate(sample)
    assert len(asked) == len(set(asked)) == found.points <= MOST_POINTS
    return found, [(term(torch.tensor(1.0)) - term(torch.tensor(0.0))).item() for term in terms]


def test_a_steep_step_is_sampled_more_finely_until_the_slopes_add_up():
    found, right = integral_of(lambda a: 5 * (80 * (a - 0.7)).sigmoid(), lambda a: -2 * a**3)
    assert 9 < found.points < MOST_POINTS and found.sampled == pytest.approx(sum(right), rel=0.02)
    assert found.shares.tolist() == pytest.approx(right, abs=0.02) and not found.is_rough


def test_an_input_that_jumps_about_does_not_get_its_slopes_noise_as_a_share():
    def jumps(a):
        return (3000 * a).sin() * (-(((a - 0.15) / 0.05) ** 2)).exp()

    found, right = integral_of(jumps, lambda a: 4 * a**2)
    assert abs(found.sampled - sum(right)) > 1 and found.is_rough
    assert found.shares.tolist() == pytest.approx(right, abs=0.3)
