/** Parameters that say who came from where, never what to show. A document's key depends on this list. */
const TRACKING = `utm_\\w* mtm_\\w+ pk_(?:campaign|kwd|keyword|source|medium|content|cid) hsa_\\w+
  gclid gclsrc dclid gbraid wbraid gad_source gad_campaignid srsltid _ga _gl fbclid igshid igsh mibextid msclkid twclid
  ttclid yclid ysclid li_fat_id rdt_cid irclickid mc_cid mc_eid _hsenc _hsmi __hstc __hssc __hsfp hsctatracking mkt_tok
  vero_id vero_conv oly_anon_id oly_enc_id _openstat ck_subscriber_id s_kwcid ef_id wt\\.mc_id ref_src __cf_chl_\\w+
  phpsessid jsessionid aspsessionid\\w* cfid cftoken`;

const TRACKING_PARAMETER = parameterPattern(TRACKING);
const PATH_SESSION = /;jsessionid=[\w.!:+-]*/gi;

export function parameterPattern(names: string): RegExp {
  return new RegExp(`^(?:${names.split(/\s+/).join('|')})(?:=|$)`, 'i');
}

/** Takes parameters out of a URL that has no fragment, and leaves the others as they are written. */
export function withoutParameters(url: string, unwanted: (parameter: string, path: string) => boolean): string {
  const mark = url.indexOf('?');
  const path = (mark < 0 ? url : url.slice(0, mark)).replace(PATH_SESSION, '');
  if (mark < 0) return path;
  const kept = url
    .slice(mark + 1)
    .split('&')
    .filter((parameter) => parameter !== '' && !unwanted(parameter, path));
  return kept.length > 0 ? `${path}?${kept.join('&')}` : path;
}

export function isTracking(parameter: string): boolean {
  return TRACKING_PARAMETER.test(parameter);
}

export function withoutTracking(url: string): string {
  return withoutParameters(url, isTracking);
}
