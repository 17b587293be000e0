"""From a key press on a slider to the decoded new picture, in JupyterLab in Chromium."""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean, median

import nbformat
import psutil
from common import heading, lab_names, row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browser import drag, expect, open_page, run_all, serve, slider  # noqa: E402

MOVES = 3
PRESS = """(handle, [panel, key]) => new Promise(done => {
    const box = handle.closest(panel), source = () => box.querySelector("img")?.src;
    const before = source(), start = performance.now();
    const watcher = new MutationObserver(async () => {
        if (!source() || source() == before) return;
        watcher.disconnect();
        await box.querySelector("img").decode().catch(() => {});
        done(performance.now() - start);
    });
    watcher.observe(box, {subtree: true, childList: true, attributes: true});
    setTimeout(() => done(null), 4000);  // this step did not change the picture
    handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
})"""
WATCH = """lab => {
    lab.addEventListener("mouseup", () => window.released = performance.now(), true);
    new MutationObserver(() => window.painted = performance.now())
        .observe(lab.querySelector("img"), {attributes: true});
}"""


def wait_for_rest():
    """Until the machine is idle. A frame that fills in the last move would pass for an answer."""
    while psutil.cpu_percent(interval=0.25) > 15:
        pass


def response_times(box, panel):
    """{label: milliseconds for each move}. Every move goes on to a value not seen before."""
    times = {}
    for control in box.locator(f"{panel} .widget-slider:not(:has([disabled]))").all():
        handle = control.locator(".noUi-handle")
        low, now, high = (
            float(handle.get_attribute(f"aria-value{x}")) for x in ("min", "now", "max")
        )
        key = "ArrowRight" if high - now >= now - low else "ArrowLeft"
        label = control.locator("label").inner_text()
        for _ in range(MOVES):
            wait_for_rest()
            if elapsed := handle.evaluate(PRESS, [panel, key]):
                times.setdefault(label, []).append(elapsed)
    return times


def measure(page, names):
    heading(
        "Slider to picture, median",
        "Lab",
        "Live sliders",
        "Sliders that refit",
        "`interact`",
        "Ratio",
    )
    ratios = []
    for name in names:
        box = page.locator(f".{name}")
        box.locator(".fr-lab").scroll_into_view_if_needed()
        expect(box.locator(".fr-lab img")).to_be_visible()
        refits = box.locator(".refits label").all_inner_texts()
        ours = response_times(box, ".fr-lab")
        box.locator(".peer").scroll_into_view_if_needed()
        theirs = response_times(box, ".peer")
        ratios.append(
            geometric_mean(median(theirs[s]) / median(ours[s]) for s in ours if s in theirs)
        )
        groups = [
            [t for s in ours if (s in refits) == kind for t in ours[s]] for kind in (False, True)
        ]
        groups.append([t for times in theirs.values() for t in times])
        row(
            f"`{name}`", *(f"{median(g):.0f} ms" if g else "" for g in groups), f"{ratios[-1]:.1f}×"
        )
    print(f"\nGeometric mean: {geometric_mean(ratios):.1f}×")


def backlog(page):
    lab = page.locator(".playground .fr-lab")
    lab.scroll_into_view_if_needed()
    lab.evaluate(WATCH)
    drag(page, slider(lab, "test image"), 0.99, steps=120)
    page.wait_for_timeout(3000)
    expect(lab.get_by_role("status")).to_contain_text("person 40")  # whom the last images show
    late = page.evaluate("painted - released")
    print(f"After a drag through 120 positions, the last picture came {late:.0f} ms after release.")


def main():
    names = sys.argv[1:] or lab_names()
    sources = ["from interact_peer import pair"]
    sources += [f"pair({name!r})" for name in names]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "lessons")
        folder.mkdir()
        shutil.copy(Path(__file__).with_name("interact_peer.py"), folder)
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(
            cells=[*map(nbformat.v4.new_code_cell, sources)], metadata=kernel
        )
        nbformat.write(notebook, folder / "00_start_here.ipynb")  # the one that the server opens
        with serve(scratch, "lab", folder) as url, open_page(url) as page:
            run_all(page)
            page.wait_for_timeout(1000 * len(names))  # each `interact` draws once when first shown
            measure(page, names)
            if "playground" in names:
                backlog(page)


if __name__ == "__main__":
    main()
