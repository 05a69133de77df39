/* The part of a link after "#". A finding is named by its id, its target and the way to its
   campaign, so that no other campaign or finding can change what a link means. */
/* exported addressOf, overviewAddress, readAddress, nameFindings */

/* URLSearchParams would take the "+" of an id for a space. */
function writeAddress(parts) {
  const escape = text =>
    encodeURIComponent(text).replace(/%(2B|2F|3A)/g, plain => decodeURIComponent(plain));
  return "#" + Object.entries(parts).filter(([, value]) => value)
    .map(([key, value]) => `${key}=${escape(value)}`).join("&");
}

function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch (malformed) {
    return text;
  }
}

/* Gives each finding its `link`. Where ids repeat, the later ones also name their folders. */
function nameFindings({findings, campaigns}) {
  const taken = new Set();
  const isFixed = finding => Number(finding.group === "fixed");
  for (const finding of [...findings].sort((a, b) => isFixed(a) - isFixed(b))) {
    const campaign = campaigns[finding.campaign];
    finding.link = {finding: finding.id, of: campaign.names[0], in: campaign.link};
    if (taken.has(addressOf(finding)))
      finding.link.case = finding.case.split("/").slice(-3, -1).join("/");
    taken.add(addressOf(finding));
  }
}

function addressOf(finding) {
  return writeAddress(finding.link);
}

function overviewAddress(filter) {
  return writeAddress({filter});
}

/* Gives {finding}, {filter}, or {lost} with the id of a finding that the report lacks. */
function readAddress(hash, findings) {
  const parts = Object.fromEntries(hash.slice(1).split("&").map(part => {
    const [key, ...value] = part.split("=");
    return [key, unescaped(value.join("="))];
  }));
  if (hash.length <= 1 || "filter" in parts) return {filter: parts.filter || ""};
  const finding = findings.find(({link}) =>
    ["finding", "of", "in", "case"].every(key => link[key] === parts[key]));
  return finding ? {finding} : {lost: parts.finding || unescaped(hash.slice(1).split("/").pop())};
}
