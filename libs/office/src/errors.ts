/** Any other error means that the file is damaged. The message completes "The file…". */
export class OfficeLimitError extends Error {}
