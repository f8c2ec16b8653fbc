import { hashOf } from '../scan/hash.js';

/**
 * The columns of the row that the forest reads for a block. It is an enum because the bundler writes an enum's values
 * in place. A "guess" is a chance of being content by the linear models alone, and "mass" is characters times guess.
 */
export enum Feature {
  // The block's own text.
  Chars,
  LinkShare,
  CodeShare,
  Ending,
  TagRank,
  Copies,
  BlocksSinceFirstCopy,
  Twins,
  DescriptionEcho,
  // The elements around it, and its place in the page.
  InNav,
  InAside,
  InFooter,
  InMain,
  InArticle,
  InForm,
  InItem,
  InFigure,
  BlocksFromHeadline,
  ProseFromHeadline,
  BlocksFromHeading,
  BlocksFromDescribed,
  NextTagRank,
  // The linear models' scores.
  PageMarkup,
  InnerMarkup,
  PageWords,
  InnerWords,
  InnerSum,
  OwnPageMarkup,
  WorstBoxMarkup,
  HeadingWords,
  // The boxes around it.
  GrandparentCharsPerBlock,
  GrandparentLinkShare,
  GrandparentImagesPerBlock,
  GrandparentProseShare,
  GrandparentControlsPerBlock,
  GrandparentHeadingsPerBlock,
  // The series that it is in, and the box that it shares with the headline.
  SeriesSize,
  SeriesShareOfPage,
  SeriesShareOfLargest,
  SeriesCharsFromHeadline,
  HeadlineBoxShare,
  HeadlineDepthInBox,
  WorstBoxOpening,
  ParentMeanWords,
  // The whole page.
  ArticleVote,
  DocumentationVote,
  ForumVote,
  ServiceVote,
  ProductVote,
  ListingVote,
  PageProse,
  PageLinkShare,
  SlugWords,
  LinkedHeadings,
  RelativeLinkShare,
  // The guesses for the blocks around it.
  Guess,
  PreviousGuess,
  NextGuess,
  MeanGuessAfter,
  LowerMeanGuess,
  MassShareBefore,
  ParentGuess,
  GrandparentMassShare,
  BranchGuess,
  BranchMassShare,
  BranchBlocks,
  BranchLinkShare,
  BranchPageMarkup,
  BranchParentFit,
  BlocksFromCore,
  CoreFit,
  MassShareFromHeadline,
  TwinsGuess,
  TwinsShareOfLargest,
  TwinsCharsShare,
  LargestTwinsMassShare,
  KinGuess,
  KinMassShare,
  SectionGuess,
  RelativePageMarkup,
  RelativeInnerMarkup,
  SeriesMassShare,
  HeadlineBoxMassShare,
  LongestGapFromCentre,
  PageMass,
}

/** By column. */
export const featureNames: string[] = Object.keys(Feature).filter((key) => Number.isNaN(Number(key)));

export const featureCount: number = featureNames.length;

/** Weights hold the fingerprint of the features that they were trained on, and are refused with any others. */
export const featureFingerprint: string = (hashOf(featureNames.join()) >>> 0).toString(16);
