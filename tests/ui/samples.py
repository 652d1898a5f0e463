"""Made-up pages for the interface to show."""

import html

MARKUP = '<img src=x><b id="planted">$1 `code` \ue0000</b>'
UNRULY = "\u2069\u202eשלום عالم Z" + "\u0351\u0353" * 20
UNRULY_PAGE = "<title>{0}</title><p>{0}".format(html.escape(MARKUP + UNRULY + "W" * 3000))

JOB = """<!doctype html><html lang="en"><title>Senior Data Analyst, Example Freight</title>
<nav><a href="/">Jobs</a> <a href="/companies">Companies</a> <a href="/messages">Messages</a></nav>
<main>
  <h1>Senior Data Analyst</h1>
  <p>Example Freight · Rotterdam, hybrid · Salary €68,000 to €82,000</p>
  <h2>The work</h2>
  <p>You will own the forecasts that decide how many trucks leave each depot in the morning, and explain
  them to the planners who rely on them.</p>
  <ul><li>Five years with SQL and Python</li><li>Experience with demand forecasting</li></ul>
  <details><summary>Benefits</summary><p>A bicycle and thirty days of leave.</p></details>
  <label>Your note <textarea>UNSENT DRAFT</textarea></label>
  <p hidden>HIDDEN TEXT</p>
</main>
<footer><a href="/about">About us</a> <a href="/terms">Terms</a> <a href="/privacy">Privacy</a></footer>
"""

JOB_WITH_FORM = """<!doctype html><html lang="en"><title>Apply: Senior Data Analyst</title>
<main><h1>Apply</h1><iframe src="http://apply.test/thread" width="900" height="600"></iframe></main>
"""

THREAD = """<!doctype html><html lang="en"><title>Re: interview on Thursday</title>
<main><h1>Interview on Thursday</h1>
<p>Recruiter: The salary range is fixed, but the start date is not.</p><p>You: Thursday suits me.</p></main>
"""

PDF = b"""%PDF-1.1
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 200]>> endobj
trailer <</Root 1 0 R>>
"""
