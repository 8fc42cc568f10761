"""What a user does on a page."""


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def follow(page, name):
    press(page, name, "link")


def upload(page, file):
    follow(page, "Upload")
    page.get_by_label("File", exact=True).set_input_files(file)
    press(page, "Import the file")


def search(page, text):
    page.wait_for_load_state()
    page.keyboard.press("/")
    page.keyboard.insert_text(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")
