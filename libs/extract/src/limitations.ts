import type { Page } from './scan/page.js';

const RESTRICTED = /"isAccessibleForFree"\s*:\s*"?false/i;
const PAYWALL_NAME = /\s(?:class|id)=["']?[^"'<>]*(?<!no|no-|no_)pa$/i;
const REQUEST_TO_PAY =
  /(?:subscribe|(?:log|sign)[ -]?in|sign up|register)[\w ]{0,25} to (?:continue reading|keep reading|read (?:on|more|the (?:rest|full)))/i;
/** A request to pay stands where the text breaks off. */
const ENDING_LENGTH = 300;

/** What this page's result may lack, each on some evidence in the page. */
export function limitationsOf(page: Page, markdown: string): string[] {
  const limitations: string[] = [];
  if (hasScripts(page)) limitations.push('The page has scripts, and none was run, so what they add is missing.');
  if (isMarkedAsPaid(page) || REQUEST_TO_PAY.test(markdown.slice(-ENDING_LENGTH))) {
    limitations.push('The page shows signs of a login or a paywall, which may hide more content.');
  }
  return limitations;
}

/** Whether the page has a script that runs, rather than one that holds data. */
export function hasScripts(page: Page): boolean {
  return page.landmarks.scripts.some((script) => /^$|script|module/i.test(page.attribute(script, 'type') ?? ''));
}

function isMarkedAsPaid(page: Page): boolean {
  const { latin1, landmarks, columns } = page;
  const isRestricted = (script: number): boolean =>
    page.end(script) > script + 1 &&
    RESTRICTED.test(latin1.slice(columns.offsets[script + 1], columns.stops[script + 1]));
  if (landmarks.jsonLd.some(isRestricted)) return true;
  // The search is quicker from a rare letter.
  for (let at = latin1.find('ywall', 0); at >= 0; at = latin1.find('ywall', at + 1)) {
    if (PAYWALL_NAME.test(latin1.slice(Math.max(0, at - 200), at))) return true;
  }
  return false;
}
