import { FetchError, failure } from '@pagemill/fetch';
import { type Browser, chromium } from 'playwright-core';
import { requireBrowser } from './find.js';

/**
 * The browser has no network. A page is served only what `Traffic` intercepts and fetches for it, so whatever escapes
 * interception goes nowhere: WebSockets, service workers, preconnects, and the browser's own calls home.
 */
const NO_NETWORK: string[] = [
  // No name and no address resolves.
  '--host-resolver-rules=MAP * ~NOTFOUND',
  // All connections, to loopback too, need a proxy that can't be found. QUIC and WebTransport refuse to use one.
  '--proxy-server=http://no-network.invalid:1',
  '--proxy-bypass-list=<-loopback>',
  // WebRTC would send UDP past both. Chrome and its headless shell each know one spelling.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** Chromium reads only the last such list, so this one replaces Playwright's. */
const DISABLED_FEATURES = [
  // These use the local network, or ask Google.
  'WebRtcHideLocalIpsWithMdns',
  'MediaRouter',
  'OptimizationHints',
  'NetworkTimeServiceQuerying',
  'AutofillServerCommunication',
  'PreconnectToSearch',
  'AimEnabled',
  'Translate',
  // A page is opened at the URL that it was fetched from.
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  // A site's frames stay in their page's process, where they are intercepted and read with it.
  'IsolateSandboxedIframes',
  'OriginKeyedProcessesByDefault',
  // These cost time for each page or tab, and help only a person who watches.
  'RenderDocument',
  'ProactivelySwapBrowsingInstance',
  'SpareRendererForSitePerProcess',
  'PaintHolding',
  'LensOverlay',
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIReloadButton',
];

const ARGUMENTS = [
  ...NO_NETWORK,
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
  // An image that is blocked fires `error`, on which pages remove or replace it. One that is never asked for does not.
  '--blink-settings=imagesEnabled=false',
  '--js-flags=--max-old-space-size=1024',
  '--disable-remote-fonts',
  '--force-prefers-reduced-motion',
  '--animation-duration-scale=0',
  '--disable-gpu',
  '--disable-software-rasterizer',
  '--deny-permission-prompts',
];

/** Playwright turns these protections off, for tests. */
const PROTECTIONS_KEPT = ['--disable-popup-blocking', '--disable-ipc-flooding-protection'];
/** The rest of the environment may hold keys and passwords. */
const PASSED_VARIABLES =
  /^(?:PATH|HOME|TMPDIR|TE?MP|LD_LIBRARY_PATH|SYSTEMROOT|LOCALAPPDATA|(?:XDG|FONTCONFIG|CHROME)_\w+)$/i;

/** The browser is driven through a pipe, and exits when that closes: it can't outlive this process. */
export async function launch(named?: string): Promise<Browser> {
  const executablePath = requireBrowser(named);
  try {
    return await chromium.launch({
      executablePath,
      args: ARGUMENTS,
      ignoreDefaultArgs: PROTECTIONS_KEPT,
      // Chromium refuses to start its sandbox as root.
      chromiumSandbox: process.getuid?.() !== 0,
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_VARIABLES.test(name))),
      timeout: 60_000,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (error) {
    throw new FetchError(failure('no-browser', `${executablePath} did not start: ${causeOf(error as Error)}`));
  }
}

function causeOf({ message }: Error): string {
  if (/sandboxing failed|No usable sandbox|new namespace/i.test(message)) {
    return 'its sandbox needs user namespaces, which this system or container forbids';
  }
  return /\[err\] (.+)/.exec(message)?.[1] ?? message.split('\n')[0].replace('browserType.launch: ', '');
}
