"""The chat page in headless Chromium, against the real server with a scripted model."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from .conftest import TOKEN

MESSAGES = "**/conversations/*/messages"
MARKUP = "<img src=x onerror=alert(1)><b>Bold</b> &amp;"
PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
# Without these Chromium calls its maker's servers.
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Visitor:
    def __init__(self, page):
        self.page = page
        self.box = page.get_by_role("textbox", name="Your message")
        self.log = page.get_by_role("log")
        self.turns = page.locator("#turns > li")
        self.staff = page.get_by_role("complementary", name="Staff view")
        self.state = page.get_by_role("region", name="State")
        self.dialog = page.get_by_role("dialog")
        self.alert = page.get_by_role("alert").filter(has_text=re.compile(r"\S"))
        self.sent = []
        page.on("request", lambda request: request.url.endswith("/messages") and self.sent.append(request))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def send(self, text):
        expect(self.button("Send")).to_be_enabled()
        self.box.fill(text)
        self.box.press("Enter")

    def say(self, *texts):
        for text in texts:
            self.send(text)
            expect(self.turns.last).to_contain_text(f"You: {text}")

    def sign_in(self, token=TOKEN):
        self.button("Staff sign-in").click()
        self.dialog.get_by_label("API token").fill(token)
        self.page.keyboard.press("Enter")

    def tab_to(self, locator):
        for _ in range(30):
            if locator.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        pytest.fail("Tab never reaches it")

    def slot(self, name):
        return self.state.get_by_role("row").filter(has=self.page.get_by_role("rowheader", name=name))

    def keys(self):
        return [request.headers["idempotency-key"] for request in self.sent]

    def export(self, name):
        with self.page.expect_download() as download:
            self.button(name).click()
        return [json.loads(line) for line in Path(download.value.path()).read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", *OFFLINE])


@pytest.fixture
def visit(browser):
    """Opens the page. A script's error, a breach of the server's policy or a request to elsewhere fails the test."""
    contexts, faults = [], []

    def open_page(server, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1200, "height": 800}} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: server.url in request.url or faults.append(request.url))
        page.goto(server.url)
        return Visitor(page)

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def stored(server):
    """The user's texts of each conversation on the server."""
    lines = server.client.get("/export").text.splitlines()
    return sorted([each["content"] for each in json.loads(line)["messages"][::2]] for line in lines)


def delete_all(server):
    for each in server.client.get("/conversations").json()["conversations"]:
        assert server.client.delete(f"/conversations/{each['id']}").status_code == 204


def test_a_customer_books_by_keyboard_and_never_holds_the_token(serve, visit):
    customer = visit(serve(token=TOKEN))
    expect(customer.log).to_contain_text("inns on the coast")
    expect(customer.button("Send")).to_be_enabled()
    for number, text in enumerate(["An inn in the south", "book it at 18:00 for Zoë", "yes"], 1):
        customer.page.keyboard.type(f"{text}\n")
        expect(customer.turns).to_have_count(number)

    reference = customer.sent[-1].response().json()["booking"]["reference"]
    expect(customer.turns.last).to_contain_text(f"Booking confirmed Reference {reference}")
    expect(customer.page.get_by_role("status")).to_contain_text("Assistant: Booked: Café {Süd}, Bar; & Grill")
    assert len(set(customer.keys())) == 3
    assert not any("authorization" in request.all_headers() for request in customer.sent)
    assert TOKEN not in customer.page.content() + customer.page.evaluate("JSON.stringify(sessionStorage)")
    expect(customer.page.get_by_role("button")).to_have_text(["New chat", "Send", "Staff sign-in"])


def test_a_reload_keeps_the_conversation_and_what_is_being_typed(serve, visit):
    server = serve(token=TOKEN)
    customer = visit(server)
    customer.say("An inn in the north")
    customer.box.fill("with parking")
    customer.box.press("Shift+Enter")
    customer.page.reload()

    expect(customer.turns).to_contain_text(["An inn in the north"])
    expect(customer.box).to_have_value("with parking\n")
    customer.button("Send").click()
    expect(customer.turns).to_have_count(2)
    assert stored(server) == [["An inn in the north", "with parking"]]
    assert customer.page.url == f"{server.url}/"


def test_a_second_message_waits_in_the_box_until_the_first_is_answered(serve, visit):
    server = serve(token=TOKEN)
    customer = visit(server)
    server.model.gate.clear()
    customer.send("An inn in the south")
    customer.box.fill("yes")
    customer.box.press("Enter")
    server.model.gate.set()

    expect(customer.turns).to_have_count(1)
    expect(customer.box).to_have_value("yes")
    assert len(customer.sent) == 1


@pytest.mark.parametrize("status", [429, 503])
def test_a_refused_message_is_sent_again_by_itself_with_the_same_key(serve, visit, status):
    server = serve(token=TOKEN)
    customer = visit(server)
    refusal = {"status": status, "json": {"detail": "Not now."}, "headers": {"Retry-After": "1"}}
    customer.page.route(MESSAGES, lambda route: route.fulfill(**refusal), times=1)
    customer.say("An inn in the north")

    first, second = customer.keys()
    assert first == second
    assert stored(server) == [["An inn in the north"]]


def lose_the_answer(route):
    route.fetch()
    route.abort()


def test_a_message_whose_answer_was_lost_is_applied_once(serve, visit):
    server = serve(token=TOKEN)
    customer = visit(server)
    customer.page.route(MESSAGES, lose_the_answer, times=1)
    customer.send("An inn in the north")
    expect(customer.alert).to_contain_text("cannot be reached")
    customer.button("Try again").click()

    expect(customer.turns).to_have_count(1)
    expect(customer.box).to_be_focused()
    assert stored(server) == [["An inn in the north"]]


def test_editing_a_message_that_arrived_after_all_shows_both(serve, visit):
    customer = visit(serve(token=TOKEN))
    customer.page.route(MESSAGES, lose_the_answer, times=1)
    customer.send("An inn in the north")
    customer.button("Edit").click()
    expect(customer.box).to_have_value("An inn in the north")
    customer.send("An inn in the south")

    expect(customer.turns).to_contain_text(["You: An inn in the north", "You: An inn in the south"])


def test_an_unanswered_message_and_its_key_outlive_a_reload(serve, visit):
    customer = visit(serve(token=TOKEN))
    customer.page.route(MESSAGES, lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), times=1)
    customer.send("An inn in the north")
    expect(customer.alert).to_contain_text("502")
    customer.page.reload()
    customer.button("Try again").click()

    expect(customer.turns).to_contain_text(["You: An inn in the north"])
    first, second = customer.keys()
    assert first == second


def test_a_message_that_is_too_long_returns_to_the_box_whole(serve, visit):
    customer = visit(serve(token=TOKEN))
    text = "north " * 700 + "end"
    customer.send(text)

    expect(customer.alert).to_contain_text("4,203 characters")
    expect(customer.box).to_have_value(text)
    customer.say("north")
    expect(customer.alert).to_have_count(0)


def test_an_expired_conversation_says_so_and_keeps_what_was_typed(serve, visit):
    server = serve(token=TOKEN)
    customer = visit(server)
    customer.say("An inn in the north")
    delete_all(server)
    customer.send("An inn in the south")
    expect(customer.alert).to_contain_text("expired")
    customer.page.reload()
    expect(customer.alert).to_contain_text("expired")

    customer.button("Start a new chat").click()
    customer.page.keyboard.press("Enter")
    expect(customer.turns).to_contain_text(["You: An inn in the south"])
    assert stored(server) == [["An inn in the south"]]


def test_staff_are_told_when_their_message_began_a_new_conversation(serve, visit):
    server = serve()
    staff = visit(server)
    staff.say("An inn in the north")
    delete_all(server)
    staff.say("An inn in the south")

    expect(staff.alert).to_contain_text("expired")
    expect(staff.turns).to_have_count(1)


def test_a_new_chat_leaves_the_old_one_or_deletes_it(serve, visit):
    server = serve(token=TOKEN)
    customer = visit(server)
    for text, deletes in (("north, kept", False), ("south, deleted", True)):
        customer.say(text)
        customer.button("New chat").click()
        customer.dialog.get_by_role("checkbox").set_checked(deletes)
        customer.button("Start").click()
        expect(customer.turns).to_have_count(0)
        expect(customer.box).to_be_focused()
    assert stored(server) == [["north, kept"]]


def test_a_hand_off_is_shown_and_staff_can_read_but_not_write_that_conversation(serve, visit):
    server = serve(token=TOKEN)
    customer = visit(server)
    customer.say("I want to talk to a person")
    expect(customer.turns).to_contain_text(["This needs a member of staff"])

    staff = visit(server)
    staff.sign_in()
    staff.button("Conversations").click()
    staff.dialog.get_by_role("button", name="needs staff").click()
    expect(staff.turns).to_contain_text(["I want to talk to a person"])
    expect(staff.box).to_be_hidden()
    staff.button("Back to mine").click()
    expect(staff.turns).to_have_count(0)
    expect(staff.box).to_be_focused()


def test_only_the_right_token_shows_the_staff_view_and_signing_out_forgets_it(serve, visit):
    visitor = visit(serve(token=TOKEN))
    visitor.say("An inn in the north")
    visitor.sign_in("not-the-token")
    expect(visitor.alert).to_have_text("The token is wrong.")
    visitor.page.keyboard.press("Escape")
    expect(visitor.staff).to_be_hidden()

    visitor.sign_in()
    expect(visitor.slot("area")).to_contain_text("north")
    visitor.button("Sign out").click()
    expect(visitor.button("Staff sign-in")).to_be_visible()
    expect(visitor.staff).to_be_hidden()
    assert TOKEN not in visitor.page.evaluate("JSON.stringify([sessionStorage, localStorage, document.cookie])")


def test_a_server_closed_to_customers_says_so_and_sends_the_message_after_sign_in(serve, visit):
    visitor = visit(serve(token=TOKEN, customers=False))
    visitor.send("An inn in the north")
    expect(visitor.alert).to_have_text("This assistant is for staff only.")
    visitor.sign_in()
    expect(visitor.staff).to_be_visible()
    visitor.button("Try again").click()
    expect(visitor.turns).to_contain_text(["You: An inn in the north"])


def test_staff_see_each_turns_changes_matches_acts_and_times(serve, visit):
    staff = visit(serve())
    staff.say("An inn in the south", "No, in the north", "with parking")
    database = staff.page.get_by_role("region", name="Database")
    expect(staff.slot("area").get_by_role("cell")).to_have_text(["north", ""])
    expect(staff.slot("parking").get_by_role("cell")).to_have_text(["yes", "new"])
    expect(database).to_contain_text("1 match")

    staff.button("Earlier message").click()
    expect(staff.slot("area").get_by_role("cell")).to_have_text(["north was south", "changed"])
    expect(database).to_contain_text("2 matches")
    expect(database.get_by_role("row")).to_contain_text(["name", "Copper Kettle", "Gull House"])
    steps = list(staff.sent[1].response().json()["timings"])
    expect(staff.page.get_by_role("region", name="Time").get_by_role("rowheader")).to_have_text(steps)

    staff.say("book it at 18:00 for Zoë")
    expect(staff.page.get_by_role("region", name="Acts").get_by_role("listitem")).to_have_text(["inn confirm"])


def test_a_state_corrected_by_keyboard_is_checked_followed_and_exported_as_a_label(serve, visit):
    staff = visit(serve())
    staff.say("An inn in the north")
    staff.tab_to(staff.button("Correct"))
    staff.page.keyboard.press("Enter")
    for slot, value in (("area", "south"), ("time", "purple")):
        staff.tab_to(staff.dialog.get_by_role("combobox", name=slot))
        staff.page.keyboard.type(value)
    staff.page.keyboard.press("Enter")
    expect(staff.alert).to_contain_text("purple")
    staff.dialog.get_by_role("combobox", name="time").fill("7pm")
    staff.page.keyboard.press("Enter")

    expect(staff.slot("area").get_by_role("cell")).to_have_text(["south was north", "corrected"])
    expect(staff.button("Correct")).to_be_focused()
    staff.say("book it for Zoë")
    expect(staff.turns.last).to_contain_text("Café {Süd}")
    [dialogue] = staff.export("Export this one")
    labels = [message.get("state") for message in dialogue["messages"][::2]]
    assert labels == [{"inn": {"area": "south", "time": "19:00"}}, None]


def test_a_right_state_becomes_a_label_until_that_is_removed(serve, visit):
    staff = visit(serve())
    staff.say("An inn in the north")
    staff.button("Mark as right").click()
    expect(staff.state).to_contain_text("marked as right")
    assert staff.export("Export all")[0]["messages"][0]["state"] == {"inn": {"area": "north"}}
    staff.button("Remove label").click()
    expect(staff.button("Mark as right")).to_be_visible()
    assert "state" not in staff.export("Export all")[0]["messages"][0]


def test_markup_from_a_user_or_a_table_is_shown_as_text(serve, visit):
    staff = visit(serve(rows=[{"name": MARKUP, "area": "south", "parking": "no", "price": "40", "phone": "0333"}]))
    staff.say(f"{MARKUP} south", "book it at 18:00 for Zoë")
    expect(staff.turns.last).to_contain_text(MARKUP)
    expect(staff.slot("name")).to_contain_text(MARKUP)
    expect(staff.page.get_by_role("region", name="Database")).to_contain_text(MARKUP)
    staff.button("Correct").click()
    expect(staff.dialog.get_by_role("combobox", name="name").first).to_have_value(MARKUP)
    expect(staff.page.locator("b, img[src=x]")).to_have_count(0)


def test_a_phone_shows_the_chat_or_the_staff_view_and_neither_spills(serve, visit):
    staff = visit(serve(), **PHONE)
    staff.say(f"south {'w' * 200}")
    spill = "element => Math.max(element.scrollWidth, document.documentElement.scrollWidth)"
    assert staff.log.evaluate(spill) == 320
    expect(staff.button("Send")).to_be_in_viewport(ratio=1)
    expect(staff.staff).to_be_hidden()

    staff.button("Inspect message 1").click()
    expect(staff.slot("area")).to_be_in_viewport(ratio=1)
    assert staff.staff.get_by_role("group").first.evaluate(spill) == 320
    staff.button("Staff view").click()
    expect(staff.box).to_be_visible()


COLOURS_OF_TEXT = """() => [...document.querySelectorAll("body *")]
  .filter((each) => each.checkVisibility() && [...each.childNodes].some((node) => node.nodeValue?.trim()))
  .map((each) => {
    let ground = each;
    while (getComputedStyle(ground).backgroundColor === "rgba(0, 0, 0, 0)") ground = ground.parentElement;
    return [getComputedStyle(each).color, getComputedStyle(ground).backgroundColor];
  })"""


def luminance(colour):
    """As WCAG 2 defines it."""
    channels = [int(each) / 255 for each in re.findall(r"\d+", colour)]
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_text_has_enough_contrast_in_light_and_in_dark(serve, visit):
    staff = visit(serve())
    staff.say("An inn in the south", "book it at 18:00 for Zoë", "yes", "I want to talk to a person")
    for scheme in ("light", "dark"):
        staff.page.emulate_media(color_scheme=scheme)
        ground = staff.page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (luminance(ground) < 0.1) == (scheme == "dark")
        for colours in staff.page.evaluate(COLOURS_OF_TEXT):
            darker, lighter = sorted(map(luminance, colours))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, colours
