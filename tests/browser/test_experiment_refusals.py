"""The Experiments page shows a refusal only for as long as it may still hold."""

from playwright.sync_api import expect

REFUSAL = "Delete some models first."


def test_a_refusal_is_withdrawn_for_another_experiment_and_after_leaving(visit):
    page = visit.open("experiments", experiment="causal-mask", reveal=1)
    page.route("**/lab/experiment?*", lambda route: route.fulfill(json={"problem": REFUSAL}))
    said = page.locator(".setter [role=status]")

    visit.press("Run it now")
    expect(said).to_have_text(REFUSAL)
    visit.move("experiments", experiment="heads", reveal=1)
    expect(said).not_to_have_text(REFUSAL)

    visit.press("Run it now")
    expect(said).to_have_text(REFUSAL)
    visit.go_to("Masks")
    expect(said).to_have_count(0)
    page.go_back()
    expect(said).not_to_have_text(REFUSAL)
