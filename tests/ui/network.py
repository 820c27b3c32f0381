"""A network's canvas, as a user's mouse meets it."""


class Canvas:
    def __init__(self, tab, name="links-network"):
        self.tab, self.name = tab, name
        self.card = tab.panel(name)
        self.element = self.card.locator("[role=application]")

    def ask(self, function, argument=None):
        """`function` is JavaScript, of the Cytoscape instance and the argument."""
        self.tab.settle()
        return self.element.evaluate(f"(e, argument) => ({function})(e.cy, argument)", argument)

    def places(self):
        listed = "cy => cy.nodes().map(n => [n.data('name'), [n.position('x'), n.position('y')]])"
        return {name: [round(value, 1) for value in at] for name, at in self.ask(listed)}

    def values(self, selector, key):
        return self.ask("(cy, [s, key]) => cy.$(s).map(e => e.data(key))", [selector, key])

    def point(self, key, value):
        """Where on the page the node or edge with this value is."""
        x, y = self.ask(
            """(cy, [key, value]) => {
                const element = cy.elements().filter(e => e.data(key) === value)[0];
                const at = element[element.isNode() ? "renderedPosition" : "renderedMidpoint"]();
                return [at.x, at.y];
            }""",
            [key, value],
        )
        self.element.scroll_into_view_if_needed()
        frame = self.element.bounding_box()
        return frame["x"] + x, frame["y"] + y

    def click(self, value, key="name", times=1):
        self.tab.page.mouse.click(*self.point(key, value), click_count=times)
        return self.tab.settle()

    def drag(self, name, across, down):
        mouse, (x, y) = self.tab.page.mouse, self.point("name", name)
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + across, y + down, steps=3)
        with self.tab.page.expect_response(lambda response: response.url.endswith("/save")):
            mouse.up()

    def press(self, text):
        self.card.get_by_role("button", name=text).first.click()
        return self.tab.settle()


def search(tab, prompt, text):
    """Type in a search box and take its first suggestion."""
    field = tab.page.get_by_role("combobox", name=prompt)
    field.fill(text)
    before = tab.page.url
    field.press("Enter")
    tab.page.wait_for_function("before => location.href !== before", arg=before)
    return tab.settle()
