import { findPath, OfficeLimitError, OfficePackage } from '@pagemill/office';
import { ExtractError } from '../../errors.js';
import type { Transcript } from '../transcript.js';

/** Opens an office file for the reader of its format, and adds the properties that all of them keep alike. */
export async function transcribePackage(
  bytes: Uint8Array,
  read: (file: OfficePackage) => Promise<Pick<Transcript, 'parts' | 'limitations'>>,
): Promise<Transcript> {
  try {
    const file = await OfficePackage.open(bytes);
    const core = await file.readRelated('', 'core-properties');
    const property = (name: string): string | undefined => findPath(core, name)?.text || undefined;
    const properties = {
      title: property('title'),
      author: property('creator'),
      date: property('created'),
      description: property('description') ?? property('subject'),
      language: property('language'),
    };
    return { ...(await read(file)), properties, urls: [] };
  } catch (error) {
    throw error instanceof OfficeLimitError ? new ExtractError('input-limit', `The file ${error.message}`) : error;
  }
}
