def approve_typed_code(browser, code):
    """As a person does whose client signs in from another browser. Tabs already shared are included."""
    with browser.popup() as popup:
        popup.fill("input[name=code]", code.lower())
        popup.click("Look up")
        popup.wait_for(code)
        if popup.value("input[name=include_shared]") is not None:
            popup.click_on("input[name=include_shared]")
        popup.click("Approve")
        popup.wait_for("You approved")
