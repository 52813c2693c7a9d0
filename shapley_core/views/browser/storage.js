// What this browser keeps. Where it may keep nothing, things last as long as the tab.

export const storage = (() => {
  try {
    localStorage.shapleyCanStore = "yes";
    return localStorage;
  } catch {
    return {};
  }
})();
