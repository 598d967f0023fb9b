"""Debian's Firefox, driven through Marionette, since Playwright drives only a build of its own."""

import gc
import shutil
import tempfile
from contextlib import contextmanager

from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

_SECONDS = 180
# Marionette's profile turns off Firefox's own traffic. With these, no name can be looked up either.
_OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}
_FEW_FRAMES = {"layout.frame_rate": 10}  # with no graphics card, a spinner would take a whole core


class Tab:
    """`evaluate` and `wait_for_function` are as in Playwright, so `visiting` works with both."""

    def __init__(self, driver):
        self.driver = driver

    def evaluate(self, script, argument=None):
        run = f"const it = {script}; return it instanceof Function ? it(...arguments) : it"
        return self.driver.execute_script(run, [argument], sandbox=None)

    def wait_for_function(self, expression):
        self.until(lambda: self.evaluate(f"Boolean({expression})"), expression)

    def until(self, condition, what):
        return Wait(self.driver, _SECONDS, 0.2).until(lambda _: condition(), message=what)

    def widget(self, text):
        """That of the first cell that contains `text`."""
        find = """text => [...document.querySelectorAll(".jp-CodeCell")]
            .find(cell => cell.textContent.includes(text))?.querySelector(".trsat:has(.board)")"""
        return Widget(self, self.until(lambda: self.evaluate(find, text), text))


class Widget:
    def __init__(self, tab, node):
        self._tab, self._node = tab, node

    def part(self, selector):
        """In the middle of the window, where no toolbar covers it."""
        part = self._node.find_element(By.CSS_SELECTOR, selector)
        self._tab.evaluate("part => part.scrollIntoView({ block: 'center' })", part)
        return part

    def click(self, selector, text=""):
        self.part(selector)
        parts = self._node.find_elements(By.CSS_SELECTOR, selector)
        next(part for part in parts if text in part.text).click()
        self._settle()

    def click_cell(self, row, column):
        share = float(self.part(".board").get_attribute("data-side"))
        canvas = self.part(".board canvas")
        box = self._tab.evaluate("canvas => canvas.getBoundingClientRect().toJSON()", canvas)
        side = box["width"] * share
        x, y = box["x"] + (column + 0.5) * side, box["y"] + (row + 0.5) * side
        mouse = self._tab.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(round(x), round(y)).click().perform()
        self._settle()

    def expect(self, selector, text):
        says = """([node, selector, text]) =>
            [...node.querySelectorAll(selector)].some(part => part.textContent.includes(text))"""
        self._tab.until(lambda: self._tab.evaluate(says, [self._node, selector, text]), text)

    def _settle(self):
        self._tab.wait_for_function("!document.querySelector('.trsat[aria-busy=true]')")


@contextmanager
def firefox_tab(address):
    with tempfile.TemporaryDirectory() as folder:
        driver = Marionette(
            bin=shutil.which("firefox-esr"),
            app="fxdesktop",
            port=0,
            headless=True,
            prefs=_OFFLINE | _FEW_FRAMES,
            workspace=folder,
            gecko_log=folder,
        )
        try:
            driver.start_session()
            driver.timeout.script = _SECONDS
            driver.set_window_rect(width=1280, height=800)
            driver.navigate(address)
            yield Tab(driver)
        finally:
            driver.cleanup()
            driver.instance = None
            gc.collect()  # its profiles raise errors if they last until Python exits
