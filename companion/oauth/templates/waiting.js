// Moves on to the client's callback once the person has answered in the extension.

const ENDINGS = {
  approved: ["Approved", "Returning to your client. If this tab stays open, you can close it."],
  denied: ["Denied", "The client was given nothing. You can close this tab."],
  gone: ["This sign-in is over", "It expired, or Tabgrant restarted. Start again from your client."],
};

const status = document.getElementById("status");
const waitingText = status.textContent;

/** @param {string} text Set only when it changes, so that a screen reader says it once. */
function say(text) {
  if (status.textContent !== text) status.textContent = text;
}

/** @returns {Promise<string>} The companion holds each request until the answer, or for two seconds. */
async function currentState() {
  try {
    const answer = await (await fetch(`${location.pathname}/state`)).json();
    if (answer.error === "gone") return "gone";
    if (answer.state) {
      say(waitingText);
      return answer.state;
    }
  } catch {
    // The companion or its tunnel is down, and may come back.
  }
  say("Cannot reach Tabgrant. Check that it is still running.");
  await new Promise((resolve) => setTimeout(resolve, 2000));
  return "waiting";
}

let state = "waiting";
while (state === "waiting") state = await currentState();

const [heading, sentence] = ENDINGS[state];
document.title = document.getElementById("heading").textContent = heading;
document.getElementById("request").remove();
status.className = "";
say(sentence);
// This address now redirects. An app's own scheme leaves the page showing, hence the words above.
if (state !== "gone") location.replace(location.pathname);
