// Keeps the setups in the browser's storage, and reports to browser.py. saved/kept.py has the forms.

const TAB = "shapdash-tab"; // in sessionStorage, which only this tab can read
const WORK = "shapdash-work:"; // in localStorage, a key each, so that no tab overwrites another's
const MOST_KEPT = 30;
const phone = matchMedia("(max-width: 640px)");

// Streamlit loads this once for each place that it is drawn in, so they share their state here.
const isFirst = !window.shapdash;
const shared = (window.shapdash ??= { report: () => {}, reported: "", revision: 0 });

function recentWork() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(WORK));
    return keys.map((key) => [key.slice(WORK.length), JSON.parse(localStorage.getItem(key))]);
}

// Storage may be switched off, or full. The page then works without it.
function attempt(action) {
    try {
        return action();
    } catch {
        return null;
    }
}

const keptTab = () => attempt(() => JSON.parse(sessionStorage.getItem(TAB)));
const stampOf = (recent) => JSON.stringify(recent?.map(([id, work]) => [id, work.time]).sort());

function keepTab(tab) {
    const before = keptTab()?.pages ?? {};
    // The token comes first, since it finds everything even if the setups do not fit.
    attempt(() => sessionStorage.setItem(TAB, JSON.stringify({ token: tab.token })));
    attempt(() => sessionStorage.setItem(TAB, JSON.stringify(tab)));
    for (const [id, work] of Object.entries(tab.pages)) {
        if (before[id]?.time !== work.time) attempt(() => keepWork(id, work));
    }
}

function keepWork(id, work) {
    localStorage.removeItem(WORK + id);
    const others = recentWork().sort(([, a], [, b]) => b.time - a.time);
    const isKept = others.some(([, o]) => o.setup === work.setup && o.guesses === work.guesses);
    if (!work.title || isKept) return;
    for (const [old] of others.slice(MOST_KEPT - 1)) localStorage.removeItem(WORK + old);
    localStorage.setItem(WORK + id, JSON.stringify(work));
}

function forgetAll() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(WORK));
    keys.forEach((key) => localStorage.removeItem(key));
}

function watchPage() {
    // Streamlit adds to the history whenever a query changes, so Back would open a link again.
    const push = history.pushState.bind(history);
    history.pushState = (state, title, url) =>
        new URL(url, location).pathname === location.pathname
            ? history.replaceState(state, title, url)
            : push(state, title, url);

    // A popover is drawn at the end of the document, so Tab would reach it last.
    new MutationObserver(() => {
        const body = document.querySelector("[data-testid=stPopoverBody]");
        const first = body?.querySelector("[data-testid=stDownloadButton] button");
        if (!first || first.dataset.hadFocus) return;
        first.dataset.hadFocus = "yes";
        if (!body.contains(document.activeElement) || document.activeElement === body) first.focus();
    }).observe(document.body, { childList: true, subtree: true });

    // A restarted server knows none of the controls on screen, so tell it before the next edit.
    const app = document.querySelector("[data-testid=stApp]");
    new MutationObserver(() => {
        if (app.dataset.testConnectionState === "CONNECTED") shared.report();
    }).observe(app, { attributeFilter: ["data-test-connection-state"] });

    phone.onchange = () => shared.report();
}

if (isFirst) watchPage();

export default ({ data, setTriggerValue }) => {
    if (data.is_listening) {
        shared.report = () => {
            const recent = attempt(recentWork);
            shared.reported = stampOf(recent);
            setTriggerValue("report", {
                tab: keptTab(),
                recent: recent && Object.fromEntries(recent),
                is_narrow: phone.matches,
            });
        };
    }
    if (data.is_forgetting) attempt(forgetAll);
    if (data.tab && !(data.tab.token === shared.token && data.revision < shared.revision)) {
        Object.assign(shared, { token: data.tab.token, revision: data.revision });
        keepTab(data.tab);
    }
    const hasNews = data.lists_recent && stampOf(attempt(recentWork)) !== shared.reported;
    if (data.is_listening ? !data.tab || data.is_forgetting : hasNews) shared.report();
};
