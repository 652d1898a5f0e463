"""A document that a person looks at and clicks: a tab or the popup, in any browser."""

from tests.harness.waiting import until

# Opens the details around a control, brings it into view, and gives its centre once it can be clicked.
LOCATE = """
const [within, selector, label] = arguments;
const labelled = (each) => label === null || each.textContent.trim().replace(/\\s+/g, " ") === label;
for (const control of document.querySelector(within)?.querySelectorAll(selector) ?? []) {
  if (!labelled(control) || control.closest("[hidden]")) continue;
  const start = control.localName === "summary" ? control.parentElement.parentElement : control;
  for (let around = start; around; around = around.parentElement) if (around.localName === "details") around.open = true;
  if (!control.checkVisibility() || control.disabled || control.getAttribute("aria-disabled") === "true") continue;
  control.scrollIntoView({ block: "nearest" });
  const box = control.getClientRects()[0];
  const point = [box.left + box.width / 2, box.top + box.height / 2];
  if (control.contains(document.elementFromPoint(...point))) return point;
}
return null;
"""
SET_VALUE = """
const control = document.querySelector(arguments[0]);
if (!control || control.disabled) return false;
control.value = arguments[1];
for (const type of ["input", "change"]) control.dispatchEvent(new window.Event(type, { bubbles: true }));
return true;
"""


class Surface:
    def run(self, script, *arguments):
        """Runs a function body in the document and gives what it returns."""
        raise NotImplementedError

    def click_at(self, x, y):
        """A trusted click."""
        raise NotImplementedError

    def screenshot(self, path):
        raise NotImplementedError

    def click(self, label, within="body"):
        """Clicks the button, summary, label or link with this text."""
        self._click(within, "button, summary, label, a", label)

    def click_on(self, selector):
        self._click("body", selector, None)

    def fill(self, selector, value):
        """Sets a field or a select. Headless browsers draw no list for a select, so this fires its events."""
        until(lambda: self.run(SET_VALUE, selector, str(value)), lambda: f"{selector} in:\n{self.text()}")

    def value(self, selector):
        return self.run("return document.querySelector(arguments[0])?.value ?? null", selector)

    def text(self, selector="body"):
        return self.run("return document.querySelector(arguments[0])?.innerText", selector) or ""

    def wait_for(self, text, selector="body", seconds=20):
        until(lambda: text in self.text(selector), lambda: f"{text!r} in:\n{self.text()}", seconds)

    def wait_until_gone(self, text, selector="body"):
        until(lambda: text not in self.text(selector), lambda: f"{text!r} to leave:\n{self.text()}")

    def _click(self, within, selector, label):
        """Waits until the control has stopped moving, as a person would."""
        places = [None]

        def steady():
            places.append(self.run(LOCATE, within, selector, label))
            return places[-1] if places[-1] == places[-2] else None

        self.click_at(*until(steady, lambda: f"{label or selector!r} to be clickable in:\n{self.text()}"))
