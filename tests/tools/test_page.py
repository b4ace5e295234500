"""The page of `explain --html`, in headless Chromium. Without Chromium these are skipped, except in CI."""

import dataclasses
import json
import os
import re
import shlex
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from wavesmith import targets
from wavesmith.formats.builtins import builtin
from wavesmith.formats.unpack.plan import UnpackPlan
from wavesmith.planning.attention.view import AttentionPlan, Staging
from wavesmith.planning.plans import DecodePlan, MapPlan, PrefillPlan, RecurrencePlan, RingPlan
from wavesmith.targets.occupancy import next_step
from wavesmith.tools.cli import main
from wavesmith.tools.page import bits, fields

HOSTILE = '</script><script>document.title = 1</script><img src=x onerror="document.title = 1"> <!-- &amp; \u2603'
NAME = "<img src=x> & 'k\".ws"
SOURCE = f"""# {HOSTILE}
kernel pair(x: f16[M, K], w: q5_0[N, K]) -> f32[M, N] {{
  q = quantize(x, q8_1)
  y = matmul(q, w)
  return silu(y)
}}
schedule pair {{ waves = 1, tile_n = 1, lanes_per_row = 32, unroll = 1, splits = 1, fuse_stage = false }}
"""
SIZES = ["M=1", "N=4", "K=4096"]
ATTENTION = """kernel heads(q: f16[1, 1, S, 32], k: f16[1, 1, T, 32], v: f16[1, 1, T, 32]) -> f16[1, 1, S, 32] {
  return attention(q, k, v)
}
schedule heads { waves = 1, tile_m = 16, tile_n = 32, splits = 1, interleave = MODE }
"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for option in ["--headless", "--disable-gpu", "--no-first-run", "--window-size=1400,900", *QUIET]:
        options.add_argument(option)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, Service(driver)) as started:
        yield started


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With the page for two targets, and the bundle for the first."""
    made = tmp_path_factory.mktemp("page")
    (made / NAME).write_text(SOURCE)
    words = [str(made / NAME), "--target", "gfx1201", *SIZES]
    assert main(["explain", *words, "--target", "sm_90", "--count", "--html", str(made / "page.html")]) == 0
    assert main(["compile", *words, "-o", str(made / "bundle")]) == 0
    return made


class Page:
    def __init__(self, browser, path):
        self.browser = browser
        browser.get(path.resolve().as_uri())
        # On a busy machine, the driver can return before the page's script has run.
        self.settles(lambda: self.each(".tabs button"))

    def press(self, *keys):
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def tab_to(self, selector):
        """With the Tab key alone."""
        for _ in range(80):
            self.press(Keys.TAB)
            if self.browser.execute_script("return document.activeElement.matches(arguments[0])", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    def in_sight(self, selector):
        """The text of the listing's rows that its pane shows."""
        inside = "it.getBoundingClientRect().top - it.closest('.listing').getBoundingClientRect().top"
        rows = self.each(
            f".listing {selector}", f"[it.lastChild.textContent, {inside}, it.closest('.code').clientHeight]"
        )
        return [text for text, top, height in rows if 0 <= top < height]

    def settles(self, condition):
        return WebDriverWait(self.browser, 20, 0.05).until(lambda _: condition())

    def each(self, selector, expression="it.textContent"):
        """For the elements that are on show."""
        found = "[...document.querySelectorAll(arguments[0])].filter(it => !it.closest('[hidden]'))"
        return self.browser.execute_script(f"return {found}.map(it => {expression})", selector)

    def find(self, selector, text=""):
        element = next(each for each, words in self.each(selector, "[it, it.textContent]") if text in words)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def origins(self, pattern):
        rows = self.each(".listing .line", "[it.lastChild.textContent, it.dataset.origin]")
        return {origin for text, origin in rows if re.search(pattern, text)}

    def figures(self, origin, label):
        """Of the first target, for each launch."""
        rows = self.each(f"[data-origin={origin}] th", "[it.textContent, it.nextSibling.textContent]")
        return [int(text.split()[0].replace(",", "")) for name, text in rows if name == label]


@pytest.fixture
def page(browser, folder):
    yield Page(browser, folder / "page.html")
    assert browser.get_log("browser") == []


def test_a_user_s_text_stays_text_and_nothing_is_fetched(page):
    assert page.each(".source .text") == SOURCE.splitlines()
    assert page.each(".pane .symbol")[0].endswith(NAME)
    assert page.browser.title.startswith("pair")
    assert page.each("img, iframe, a, [src], script:not([type])", "it.tagName") == ["SCRIPT"]
    assert page.browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_figures_are_those_of_the_bundle_and_stand_under_their_origin(page, folder):
    assemblies = [(folder / "bundle" / f"pair_m1_{name}.s").read_text() for name in ("q", "y")]
    assert page.figures("binary", "registers") == [int(re.search(r"NumVgprs: (\d+)", each)[1]) for each in assemblies]
    assert page.figures("binary", "occupancy") == [int(re.search(r"Occupancy: (\d+)", each)[1]) for each in assemblies]
    assert page.figures("counted", "bytes written")[1] == 4 * 4
    assert page.each("[data-origin=estimated] th") == ["workgroups", "least time"] * 2
    assert page.each(".resources th[scope=col]") == ["gfx1201", "sm_90"] * 2
    assert page.each(".rooflines h3") == ["gfx1201 Radeon RX 9070 XT", "sm_90 H100 SXM"]


@pytest.mark.parametrize(
    ("tab", "suffix", "dot", "exponential"),
    [
        ("HIP", ".hip", r"= .*dot_i8\(", r"= .*exp2\("),
        ("LLVM", ".ll", r"= call.*dot4", r"= call.*exp2"),
        ("assembly", ".s", "v_dot4", "v_exp"),
    ],
)
def test_code_is_what_is_compiled_and_is_linked_to_its_lines(page, folder, tab, suffix, dot, exponential):
    page.find(".tabs button", tab).click()
    page.find(".source .line", "silu").click()
    assert page.each(".listing .text") == (folder / "bundle" / f"pair_m1_y{suffix}").read_text().splitlines()
    assert (page.origins(dot), page.origins(exponential)) == ({"4"}, {"5"})
    assert set(page.each(".listing .marked", "it.dataset.origin")) == {"5"}
    page.find(".source .line", "quantize").click()
    assert page.each(".launches", "it.value") == ["q"]


def test_each_pass_shows_what_it_changed(page, folder, wavesmith):
    assert "unroll = 1" in "".join(page.each(".listing .added"))
    assert "ws.matmul" not in "".join(page.each(".listing .added, .listing .removed"))
    page.find(".changes input").click()
    dump = wavesmith("opt --target gfx1201 --passes fuse,select-unpack,legalize-tiles", folder / NAME, *SIZES).out
    assert page.each(".listing .line:not(.removed) .text") == dump.splitlines()[:-1]
    assert page.origins("ws.matmul|ws.unary") == {"4", "5"}
    page.find(".changes input").click()
    page.find(".tabs button", "interleave").click()
    assert page.each(".listing > *") == ["This pass changed nothing."]


def test_the_graph_and_the_decisions_follow_the_target(page):
    assert page.each(".graph .op .label") == ["q = quantize", "stage", "y = matmul", "silu"]
    assert page.each(".graph .caption") == ["q", "y"]
    assert any(reason.startswith("rejected ") for reason in page.each(".decision .lost"))
    page.find("[data-section=decisions] .targets button", "sm_90").click()
    assert page.each(".decisions", "it.dataset.target") == ["sm_90"]
    page.find(".tabs button", "PTX").click()
    page.find(".graph .op", "silu").click()
    assert page.origins("dp4a") == {"4"}
    assert page.each(".source .marked", "it.dataset.line") == ["5"]


def test_a_cell_of_the_loop_leads_to_its_instruction(page):
    strip = page.find(".strip")
    pointer = webdriver.ActionChains(page.browser, duration=0)
    pointer.move_to_element_with_offset(strip, 100 - strip.size["width"] // 2, 6 - strip.size["height"] // 2).perform()
    (instruction,) = page.each(".tooltip")
    pointer.click().perform()
    assert instruction in page.each(".listing .found .text")[0]


def test_pointing_at_an_element_shows_the_bits_that_feed_it(page):
    box = page.find(".format:has([title^=qh]) [title^='qs[2]: bits 3-0 of the code of 18']")
    webdriver.ActionChains(page.browser, duration=0).move_to_element(box).perform()
    # In ggml's q5_0, element 18 has the high half of qs[2], and bit 18 of qh.
    assert [title.partition(":")[0] for title in page.each(".feeds", "it.title")] == ["d", "qh[2]", "qs[2]"]


def test_nothing_overflows_a_phone(page):
    phone = {"width": 400, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    widths = page.each("html", "[it.scrollWidth, innerWidth]")[0]
    page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert widths[0] <= widths[1]


def test_the_loop_without_interleave_is_the_one_that_a_schedule_gives(browser, wavesmith):
    for mode in ("groups", "none"):
        Path(f"{mode}.ws").write_text(ATTENTION.replace("MODE", mode))
    assert wavesmith("explain groups.ws --target gfx942 S=64 T=512 --html a.html").status == 0
    wavesmith("compile none.ws --target gfx942 S=9..128 -o none")
    page = Page(browser, Path("a.html"))
    assert page.each(".loop .chip") == ["interleave = none (not chosen)", "interleave = groups"]
    without, interleaved = (json.loads(each)["instructions"] for each in page.each(".strip", "it.dataset.cells"))
    assembly = "".join(path.read_text() for path in Path("none").glob("*.s"))
    lines = "\n".join(re.findall(r"^\t([a-z][^;\n]*?) *(?:;|$)", assembly, re.MULTILINE))
    assert "\n".join(without) in lines
    assert "\n".join(interleaved) not in lines
    assert ["not linked" in about for about in page.each(".loop .about")] == [True, False]


def test_kernels_and_variants_are_chosen_from_a_list(browser, wavesmith):
    kernels = (f"kernel {name}(x: f32[M, 8]) -> f32[M, 8] {{ return {name}(x) }}\n" for name in ("silu", "gelu"))
    Path("two.ws").write_text("".join(kernels).replace("kernel ", "kernel my_"))
    Path("two.html").write_text(wavesmith("explain two.ws --target gfx942 --html").out)
    page = Page(browser, Path("two.html"))
    page.find(".views option", "my_gelu").click()
    assert page.each(".graph .op .label") == ["gelu"]
    assert page.origins("ws.unary") == {"2"}
    assert browser.get_log("browser") == []


TWO_MATMULS = """kernel two(x: f16[M, 64], a: q8_0[64, 64], b: f16[8, 64]) -> f32[M, 8] {
  h = matmul(x, a)
  return matmul(f16(h), b)
}
"""


@pytest.fixture(scope="module")
def variants(folder):
    """Of M = 1 and M = 2..4. The third line has a cast in the first launch, and the matmul of the second."""
    (folder / "two.ws").write_text(TWO_MATMULS)
    words = ["--target", "gfx942", "M=1..2", "--tuning", "none", "--html", str(folder / "two.html")]
    assert main(["explain", str(folder / "two.ws"), *words]) == 0
    return folder / "two.html"


@pytest.fixture
def two(browser, variants):
    yield Page(browser, variants)
    assert browser.get_log("browser") == []


def place_of(page):
    chosen = page.each(".views", "it.value") + page.each(".sizes") + page.each(".tabs [aria-selected=true]")
    return chosen + page.each(".source .marked", "it.dataset.line")


def test_the_url_holds_the_variant_the_tab_and_the_mark_through_reload_and_back(two):
    first, last = place_of(two), ["two, M = 2..4", "M=2", "assembly", "3"]
    two.find(".views option", "2..4").click()
    two.find(".tabs button", "assembly").click()
    two.find(".source .line", "return").click()
    assert place_of(two) == last
    two.browser.refresh()
    two.settles(lambda: place_of(two) == last)
    link = two.browser.current_url
    two.browser.get("about:blank")
    two.browser.back()
    two.settles(lambda: place_of(two) == last)
    for earlier in (last[:3], [*last[:2], "legalize-tiles"], first):
        two.browser.back()
        two.settles(lambda earlier=earlier: place_of(two) == earlier)
    two.browser.get("about:blank")
    two.browser.get(link)
    two.settles(lambda: place_of(two) == last and two.in_sight(".marked"))
    two.browser.get(link.partition("#")[0] + "#view=gone&tab=gone&target=gone&launch=gone&line=999&at=-1")
    two.settles(lambda: place_of(two)[:2] == first[:2])


def test_an_op_or_a_line_leads_to_its_own_launch_in_sight(two):
    second = two.each(".graph .op", "it")[-1]
    for tab, wanted in (
        ("legalize-tiles", r"ws\.matmul"),
        ("assembly", "v_"),
        ("pipeline", r"tile\."),
        ("tile-to-lane", r"\w"),
    ):
        two.find(".tabs button", tab).click()
        two.find(".source .line", "h = ").click()
        two.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", second)
        second.click()
        assert re.search(wanted, "".join(two.in_sight(".marked"))) and "launch=matmul" in two.browser.current_url
    lines = json.loads(two.each("script[data-stage=tile-to-lane]")[0])["text"].split("\n")
    start = next(number for number, line in enumerate(lines) if "gpu.func @two_m1_matmul" in line)
    assert int(two.each(".listing .current .number")[0]) > start
    two.find(".tabs button", "assembly").click()
    for words, launch in (("h = ", "h"), ("return", "matmul")):
        two.find(".source .line", words).click()
        assert two.each(".launches", "it.value") == [launch] and two.in_sight(".marked")


def test_a_tab_of_tile_ir_opens_on_the_chosen_launch_s_program(two):
    two.find(".tabs button", "allocate-lds").click()
    for launch in ("matmul", "h"):
        two.find(".launches option", launch).click()
        assert f"func.func @two_m1_{launch}(" in two.in_sight(".current")[0]


def test_a_fold_opens(two):
    hidden, before = int(two.find("button.fold").text.split()[0]), len(two.each(".listing .line"))
    two.find("button.fold").click()
    assert len(two.each(".listing .line")) == before + hidden


def test_the_footer_is_a_command_that_writes_the_same_page(two, variants):
    before = variants.read_bytes()
    words = shlex.split(two.each("footer code")[0])
    variants.unlink()
    assert "--tuning" in words and main(words[1:]) == 0
    assert variants.read_bytes() == before


def test_a_launch_with_no_loop_says_so(two):
    assert two.each(".straight") == ["gfx942 has no loop at this shape."] * 2


def test_the_keyboard_alone_reaches_a_cell_an_op_a_line_and_a_box(page, folder):
    page.tab_to(".strip")
    page.press(Keys.RIGHT * 7)
    (instruction,) = page.each(".tooltip")
    assert instruction == json.loads(page.each(".strip", "it.dataset.cells")[0])["instructions"][7]
    page.press(Keys.ENTER)
    assert instruction in page.in_sight(".found")[0]
    page.tab_to(".entry > span")
    page.press(Keys.END)
    assert page.each(".tooltip")[0].startswith("qs[15]") and len(page.each(".feeds")) == 3
    page.tab_to(".graph [data-line]")
    page.press(Keys.END, Keys.ENTER)
    assert page.each(".source .marked", "it.dataset.line") == ["5"]
    Page(page.browser, folder / "page.html")
    page.tab_to(".source .line")
    page.press(Keys.DOWN * 2, Keys.ENTER, Keys.TAB, Keys.LEFT)
    assert place_of(page)[1:] == ["select-unpack", "3"] and "ws.quantize" in page.in_sight(".marked")[0]


def test_a_long_stage_builds_only_the_rows_near_the_view_and_holds_all_its_text(browser, wavesmith):
    Path("k.ws").write_text(TWO_MATMULS + "schedule two { regime = decode, tile_m = 8, unroll = 4, lanes_per_row = 1 }")
    wavesmith("explain k.ws --target sm_90 M=8 --html a.html")
    page = Page(browser, Path("a.html"))
    page.find(".tabs button", "tile-to-lane").click()
    lines = json.loads(page.each("script[data-stage=tile-to-lane]")[0])["text"].splitlines()
    assert len(page.each(".listing .line")) < len(lines) / 2
    assert lines[len(lines) // 2] in page.each(".listing")[0]
    page.each(".listing", "it.scrollTo(0, 1e9)")
    page.settles(lambda: page.in_sight(".line:not(.removed)")[-1:] == lines[-1:])


def test_the_timeline_is_the_headline_and_has_the_figures_of_the_report(page, folder, wavesmith):
    report = json.loads(wavesmith("explain --simulate --json --target gfx1201", folder / NAME, *SIZES).out)
    cycles = sorted((launch["simulated"]["cycles"] for launch in report["launches"]), reverse=True)
    assert page.each("section", "it.dataset.section")[0] == "timeline"
    assert [int(re.search(r"([\d,]+) cycles", each)[1].replace(",", "")) for each in page.each(".headline")] == cycles
    assert all("simulated" in title for title in page.each(".timed h3"))
    assert "sm_90 has no timeline" in page.each("[data-section=timeline] > .note")[0]


def test_a_stall_leads_to_its_instruction_by_pointer_and_by_keyboard(page):
    page.tab_to(".timeline")
    page.press("+", Keys.RIGHT * 3)
    instruction = page.each(".tooltip")[0].split("\n")[0]
    page.press(Keys.ENTER)
    assert instruction in page.in_sight(".found")[0]
    page.browser.back()
    page.settles(lambda: not page.each(".found"))
    page.find("[data-zoom=all]").click()
    timeline, pointer = page.find(".timeline"), webdriver.ActionChains(page.browser, duration=0)
    left, right, top = max(
        (
            tuple(map(float, (box[0], box[2], box[1])))
            for path in page.each(".timed:first-child .stall[d]", "it.getAttribute('d')")
            for box in re.findall(r"M([\d.]+) (\d+)H([\d.]+)", path)
        ),
        key=lambda box: box[1] - box[0],
    )
    size = timeline.size
    pointer.move_to_element_with_offset(
        timeline, (left + right - size["width"]) // 2, top + 3 - size["height"] // 2
    ).perform()
    instruction, about = page.each(".tooltip")[0].split("\n")
    pointer.click().perform()
    assert about.startswith("stall, ") and instruction in page.in_sight(".found")[0]
    worst = page.find(".culprit")
    worst.click()
    assert page.each(".culprit .symbol")[0].split()[0] in page.in_sight(".found")[0]


def test_occupancy_is_that_of_the_text(page, folder, wavesmith):
    report = json.loads(wavesmith("explain --json --target gfx1201", folder / NAME, *SIZES).out)
    rows = page.each("[data-origin=estimated] th", "[it.textContent, it.nextSibling.textContent]")
    assert [text for name, text in rows if name == "workgroups"] == [
        launch["occupancy"]["summary"] for launch in report["launches"]
    ]


@pytest.mark.parametrize(
    "plan", [UnpackPlan, DecodePlan, PrefillPlan, RingPlan, MapPlan, RecurrencePlan, AttentionPlan, Staging]
)
def test_every_field_of_a_plan_has_a_meaning(plan):
    names = {field.name for field in dataclasses.fields(plan)} - {"keys", "values"}
    assert all(fields.meaning(name, names | {"interleave"} if plan is Staging else names) for name in names)


def test_a_block_of_several_rows_is_drawn_whole_with_every_bit_of_each_element():
    (_, card) = bits.section([builtin("nf12")])
    (packed, _) = card.findall(".//*[@class='grids']")
    fed = Counter()
    for box in packed.findall("*/*/*"):
        fed[box.get("data-elements")] += int(box.get("style").removeprefix("flex:"))
    assert len(packed.findall("*/*")) == 1536
    assert fed == {str(element): 12 for element in range(16 * 64)}


def test_the_manual(wavesmith):
    root = Path(__file__).parents[2]
    Path("examples").symlink_to(root / "examples")
    line = re.search(r"```sh\nwavesmith (.* --html .*)", (root / "docs/inspect/explain.md").read_text())[1]
    assert wavesmith(line)[:2] == (0, "wrote embed.html\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--target gfx942 --html linear.ws", "the name of a .html file"),
        ("--target gfx942 --html M=1", "not 'M=1'"),
        ("--target gfx942 --html a.html --json", "choose one"),
        ("--target gfx942,gfx95 N=1 K=32 --html a.html", "did you mean 'gfx950'"),
        ("--target gfx942 --target gfx950", "only `explain --html` takes several"),
        ("--target gfx942 M=1..9 N=1 K=32 --count --html a.html", "one value of M"),
        ("--target sm_90 M=1 N=1 K=32 --count --html a.html", "runs AMD code only"),
    ],
)
def test_mistakes_write_nothing(wavesmith, line, message):
    assert message in wavesmith(f"explain linear.ws {line}").err
    assert [path.name for path in Path().iterdir()] == ["linear.ws"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(targets.names()), st.integers(1, 16), st.integers(1, 32))
def test_the_step_to_another_workgroup_is_exact(name, waves, workgroups):
    target = targets.load(name)
    if step := next_step(target, waves, workgroups):
        assert target.resident_workgroups(waves, step.registers, step.lds_bytes) > workgroups
        assert target.resident_workgroups(waves, step.registers + 1, step.lds_bytes) <= workgroups
        assert target.resident_workgroups(waves, step.registers, step.lds_bytes + 1) <= workgroups
    else:
        assert target.resident_workgroups(waves, 1, 0) <= workgroups
