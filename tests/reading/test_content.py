from hypothesis import given

from companion.access.document import Document
from companion.reading.blocks import Hint, Mark
from tests.reading.pages import PROSE, Script, box, linked, main, note, read, trees

MENU = box("list", *[box("item", linked(f"Section {number}")) for number in range(8)])
ARTICLE = (box("h1", "Title"), *[box("p", PROSE * 3)] * 8)


def thread(*beside, count=4):
    """Long posts, each with a sender and the same trappings."""
    posts = [box("article", linked(f"Member {n}"), *beside, box("p", PROSE * 20)) for n in range(count)]
    return main(box("h1", "Question"), box("box", *posts))


def kinds(excerpt):
    return [each["kind"] for each in excerpt.omitted]


def test_furniture_is_left_out_by_landmark_by_name_and_by_place():
    excerpt = main(
        box("nav", MENU),
        box("box", box("p", "We use cookies."), hints=Hint.CONSENT),
        box("box", *ARTICLE, box("box", box("p", PROSE), hints=Hint.COMMENTS)),
        MENU,
    )
    assert kinds(excerpt) == ["navigation", "consent", "comments", "navigation"]
    assert excerpt.text.startswith("# Title") and "Section" not in excerpt.text


def test_a_box_that_holds_the_page_is_kept_whatever_it_is_called():
    assert main(box("form", box("box", *ARTICLE, hints=Hint.SIDEBAR))).omitted == []


def test_a_page_of_nothing_but_furniture_is_not_empty():
    assert "Section 7" in main(box("nav", MENU)).text


def test_a_listing_is_content_though_it_is_all_links():
    cards = [box("item", linked(f"Job number {number}"), box("box", "Remote")) for number in range(20)]
    assert main(box("nav", MENU), box("h1", "Jobs"), box("list", *cards)).text.count("Job number") == 20


def test_short_facts_beside_a_long_description_are_kept():
    job = box(
        "main",
        box("h1", "Title"),
        box("box", *ARTICLE[1:]),
        box("aside", box("p", "Pay: 70")),
        box("p", "Closes Friday"),
    )
    assert main(job).text.endswith("Pay: 70\n\nCloses Friday")


def test_replies_to_a_short_post_are_content_with_their_authors():
    replies = [box("article", box("header", linked(f"Member {n}")), box("p", PROSE)) for n in range(5)]
    excerpt = main(box("h1", "Question"), box("p", PROSE), box("box", *replies, hints=Hint.COMMENTS))
    assert excerpt.text.count("Member") == 5 and excerpt.omitted == []


def test_similar_jobs_are_left_out_but_related_experience_is_not():
    wanted = box("h2", "Related experience"), box("p", "Any storage work")
    text = main(
        box("main", *ARTICLE, *wanted, box("h2", "Similar jobs"), box("p", linked("Other role")))
    ).text
    assert text.endswith("Any storage work")


def test_a_page_without_landmarks_keeps_what_follows_its_long_description():
    assert main(ARTICLE[0], box("box", *ARTICLE[1:]), box("p", "Pay: 70")).text.endswith("Pay: 70")


def test_a_modal_is_open_when_it_or_its_wrapper_floats():
    wrapped = box("box", box("dialog", "Wrapped", hints=Hint.POPUP), hints=Hint.FLOATING)
    roleless = box("box", "Roleless", hints=Hint.POPUP | Hint.FLOATING)
    assert main(box("main", *ARTICLE), wrapped, roleless).text.endswith("Wrapped\n\nRoleless")


def test_open_dialogs_and_conversations_outside_the_content_are_kept():
    text = main(
        box("main", *ARTICLE),
        box("dialog", "Confirm your application", hints=Hint.FLOATING),
        box("dialog", "Accept cookies", hints=Hint.FLOATING | Hint.CONSENT),
        box("aside", box("log", "Logged message")),
        box("box", box("p", "Kim 9:10"), box("p", "Typed message"), box("p", "You 9:12"), note("composer")),
    ).text
    assert all(wanted in text for wanted in ("Confirm", "Logged", "Typed")) and "cookies" not in text


def test_links_after_an_article_are_teasers_but_a_sender_among_links_is_not():
    sender = box("box", *map(linked, ["Kim", "9:10", "Profile", "Badges", "Website", "Follow"]))
    assert "Kim" not in main(box("main", *ARTICLE, sender)).text
    assert thread(sender).text.count("Kim\n\n9:10") == 4


def test_an_author_card_loses_its_trivia_but_not_the_time_of_the_post():
    text = thread(box("box", "Kim", "Moderator", "Gold badge", "2 hours ago", hints=Hint.AUTHOR)).text
    assert text.count("Kim\n\nModerator\n\n2 hours ago") == 4


def test_member_statistics_go_from_beside_posts_but_stay_on_a_profile():
    statistics = box("box", box("p", "Joined"), box("p", "May 2020"), box("p", "Posts: 710"))
    excerpt = thread(statistics)
    assert "710" not in excerpt.text and excerpt.text.count("Member") == 4 and excerpt.omitted
    assert "710" in main(box("h1", "Kim"), statistics, box("p", PROSE)).text


def test_action_links_go_but_the_same_words_as_text_and_other_links_stay():
    labels = linked("Reply"), linked("Share this post"), "Top", linked("Apply"), linked("Report Writer")
    text = thread(*[box("p", label) for label in labels]).text
    assert "Reply" not in text and "Share" not in text
    assert text.count("Top\n\nApply\n\nReport Writer") == 4


def test_a_subject_above_every_reply_is_given_once_but_an_inbox_keeps_its_subjects():
    assert thread(box("h3", "Re: Question")).text.count("Re: Question") == 1
    inbox = [box("item", box("h3", f"Re: {subject}"), "Kim") for subject in ("Pay", "Pay", "Pay", "Start")]
    assert main(box("list", *inbox)).text.count("Re: ") == 4


def test_a_quote_of_an_earlier_post_is_cut_to_its_first_line_but_a_repeated_reply_stays():
    lines = [box("p", line) for line in ("First line", "Second line")]
    quote = box("quote", "Kim said:", *lines, box("p", "Added line"))
    assert main(box("article", *lines), box("article", *lines)).text.count("Second line") == 2
    excerpt = main(box("article", *lines), box("article", quote, "Agreed"))
    counts = [excerpt.text.count(line) for line in ("Kim said", "First line", "Second line", "Added line")]
    assert counts == [1, 2, 1, 1] and excerpt.omitted


def test_links_with_prices_after_the_title_are_a_listing_whatever_they_are_called():
    offers = [box("box", linked(f"Bike {number}"), "From €1,299.00") for number in range(6)]
    for hints in (Hint.NAVIGATION, Hint.PROMOTION):
        rest = [box("p", PROSE * 10)] * 4
        assert "Bike 5" in main(ARTICLE[0], box("box", *offers, hints=hints), *rest).text
        assert "Section" not in main(ARTICLE[0], box("box", MENU, MENU, hints=hints), *rest).text


def test_without_landmarks_a_form_or_an_introduction_straight_after_the_title_is_kept():
    form, introduction = box("form", "Size: large"), box("box", "Start here. " + PROSE * 3, hints=Hint.TOOLS)
    text = main(ARTICLE[0], form, introduction, *ARTICLE[1:], box("form", "Your email")).text
    assert "Size: large" in text and "Start here" in text and "Your email" not in text


def test_what_to_read_next_is_left_out_but_the_latest_news_is_not():
    story = box("p", linked("Other story"))
    assert "Other" not in main(*ARTICLE, box("h2", "Read next"), story).text
    assert "Other" in main(*ARTICLE, box("h2", "Latest news"), story).text


def test_a_small_main_landmark_is_trusted_over_unnamed_text_around_it():
    assert main(box("main", *ARTICLE[:3]), box("box", *ARTICLE[1:])).text.count(PROSE.strip()) == 6


def test_a_thread_keeps_its_subject_senders_and_short_reply_beside_one_long_mail():
    long = box("box", box("box", "Kim 9:00"), box("box", *ARTICLE[1:]))
    mails = (
        box("h2", "Offer"),
        box("box", long, box("box", box("box", "Lee 10:00"), box("p", "Cancelled."))),
    )
    for page in ([box("main", *mails)], [box("h1", "Mail"), box("main", *mails)], [MENU, box("box", *mails)]):
        text = main(*page).text
        assert [word for word in ("Offer", "Kim", "Lee", "Cancelled") if word not in text] == []


def test_a_mail_with_a_title_of_its_own_keeps_its_subject_sender_and_signature():
    mail = box("box", *ARTICLE, box("box", "Phone 555", hints=Hint.BYLINE))
    text = main(box("main", box("h2", "Your order"), box("box", "Kim"), mail)).text
    assert text.startswith("## Your order\n\nKim") and text.endswith("Phone 555")
    unmarked = main(MENU, box("box", box("box", "Your order"), box("box", "Kim 9:00"), mail))
    assert unmarked.text.startswith("Your order\nKim 9:00")


def test_text_in_a_box_named_navigation_is_kept_but_a_menu_is_not():
    text, menu = (box("box", inner, hints=Hint.NAVIGATION) for inner in ("Chapter. " + PROSE * 3, MENU))
    excerpt = main(box("main", *ARTICLE, text, menu))
    assert "Chapter" in excerpt.text and "Section" not in excerpt.text


def test_the_first_text_after_the_title_is_kept_whatever_it_is_called():
    offer = box("box", "Offer. " + PROSE * 3, hints=Hint.SIDEBAR)
    assert "Offer" in main(ARTICLE[0], offer, *ARTICLE[1:]).text
    assert "Offer" not in main(*ARTICLE, offer).text


def test_a_footer_larger_than_the_page_goes_unless_the_page_says_nothing_else():
    footer = box("footer", "Towns served. " + PROSE * 20)
    assert "Towns" not in main(*ARTICLE[:2], footer).text
    assert "Towns" in main(ARTICLE[0], footer).text


def test_examples_beside_a_reference_are_kept_but_other_sidebars_are_not():
    sidebars = [box("box", box(kind, f"In {kind}"), hints=Hint.SIDEBAR) for kind in ("pre", "p")]
    text = main(box("main", *ARTICLE, *sidebars)).text
    assert "In pre" in text and text.count("In p") == 1


def test_small_print_goes_unless_it_gives_the_pay_or_is_part_of_a_mail():
    terms, pay = (box("box", text, hints=Hint.SMALL_PRINT) for text in ("Terms apply", "Range: $90,000"))
    text = main(box("main", *ARTICLE, terms, pay)).text
    assert "Terms" not in text and "$90,000" in text
    assert "Terms" in main(box("main", box("h2", "Subject"), *ARTICLE[1:], terms)).text


def test_filters_go_but_rows_named_after_a_filter_stay():
    filters = box("box", "Colour", "Black (3)", hints=Hint.FILTERS)
    rows = [box("box", f"Job {number}", "Remote", hints=Hint.FILTERS) for number in range(9)]
    text = main(box("main", ARTICLE[0], filters, box("box", *rows), *ARTICLE[1:])).text
    assert "Colour" not in text and text.count("Remote") == 9


def test_a_label_for_screen_readers_goes_unless_it_is_much_of_the_page():
    label = box("box", "Product name", hints=Hint.SPOKEN)
    assert "Product name" not in main(box("main", *ARTICLE, label)).text
    assert "Product name" in main(box("main", ARTICLE[0], label, "Kettle")).text


def test_what_lies_beyond_the_sites_header_and_footer_goes_unless_it_is_a_message():
    def page(outside):
        return main(outside, box("header", MENU), *ARTICLE[:3], box("footer", MENU), outside).text

    assert "Notice" not in page(box("p", "Notice. " + PROSE * 2))
    assert page(box("p", "Kim 9:10. " + PROSE * 2)).count("Kim") == 2


def test_a_question_above_the_first_h1_is_kept_but_a_short_lead_in_is_not():
    answers = ARTICLE[0], *[box("p", PROSE * 20)] * 6
    assert "Question" in main(box("main", box("p", "Question. " + PROSE * 9), *answers)).text
    assert "Home" not in main(box("main", box("p", "Home"), *answers)).text


def test_a_linked_site_name_is_not_the_title():
    text = main(box("h1", linked("Site name")), MENU, box("box", *ARTICLE[1:])).text
    assert "Site name" not in text and "Section" not in text
    assert "Post name" in main(box("main", box("h1", linked("Post name")), *ARTICLE[1:])).text


def test_other_goods_go_without_waiting_for_prose_and_end_with_their_box():
    goods = box("box", box("h2", "Similar items"), *[box("box", f"Pan {n}", "$19.99") for n in range(6)])
    facts = [box("p", f"Fact number {number} about the kettle") for number in range(12)]
    text = main(box("main", ARTICLE[0], goods, *facts)).text
    assert "Pan" not in text and text.count("Fact") == 12
    assert "Pan 5" in main(box("main", ARTICLE[0], goods)).text


def test_an_invitation_to_reply_goes_but_not_the_replies_under_it():
    heading = box("h2", "Join the conversation")
    assert "Register" not in main(*ARTICLE, heading, box("p", "Register first")).text
    assert "Agreed" in main(*ARTICLE, heading, box("p", "Kim 9:10"), box("p", "Agreed")).text


def test_post_counts_go_from_beside_posts_but_stay_in_a_list_of_forums():
    count = box("p", "1,204 posts · Joined 2019")
    assert "1,204" not in thread(count).text
    forums = [box("item", linked(f"Forum {number}"), box("p", "1,204 posts")) for number in range(4)]
    assert main(box("list", *forums)).text.count("1,204") == 4


def test_a_row_of_actions_goes_but_a_link_that_starts_like_one_stays():
    text = thread(box("p", linked("Reply Quote Like")), box("p", linked("Save the date"))).text
    assert "Quote" not in text and text.count("Save the date") == 4


def test_a_repeated_button_goes_unless_it_is_a_sender_before_a_time():
    def button(text):
        return box("p", (text, ((0, len(text), Mark.BUTTON, ""),)))

    text = thread(button("Kim"), box("p", "9:10"), button("React")).text
    assert text.count("Kim") == 4 and "React" not in text


def test_a_paragraph_given_again_for_another_screen_is_given_once_but_a_resent_message_is_whole():
    said = box("p", "Said. " + PROSE)

    def count(*again):
        return main(box("main", ARTICLE[0], said, *again)).text.count("Said")

    assert count(box("box", said)) == 1
    assert count(said) == count(box("article", said)) == count(box("box", "Kim 9:10", said)) == 2


def test_a_cards_headline_is_given_once_but_jobs_with_one_title_keep_it():
    title = linked("Senior engineer for storage systems")
    text = main(box("main", ARTICLE[0], box("box", title, "Lisbon", box("h2", title)))).text
    assert text.count("Senior") == 1 and "## Senior" in text
    jobs = [box("item", title, box("p", town)) for town in ("Lisbon", "Porto", "Faro")]
    assert main(box("main", ARTICLE[0], box("list", *jobs))).text.count("Senior") == 3


@given(trees)
def test_whatever_main_leaves_out_can_be_fetched_by_the_sections_it_names(tree):
    document = Document(Script(tree, box("nav", "b"), box("p", PROSE)))
    excerpt = read(document)
    fetched = [read(document, section=each["section"]).text for each in excerpt.omitted]

    def letters(node):
        return node.count("b") if isinstance(node, str) else sum(map(letters, node["children"]))

    assert "".join([excerpt.text, *fetched]).replace("<br>", "").count("b") >= letters(tree) + 1
