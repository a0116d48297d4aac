#pragma once

namespace charsift::repair {

/// The numbers that tools/repair fits. They are costs in nats, unless they say otherwise.
struct Weights {
  double foreign_word;   ///< For a word in another language than its line's.
  double rare_language;  ///< The most that a language costs for being rare, in text that is taken as it stands.
  double unknown_line;   ///< For a line in a language that the model does not know,
  double unknown_plain_word, unknown_word;  ///< and for each word, beyond its cost in the language that suits it best.

  // The rival "odd but correct", which knows no language: acronyms, units, lists of letters, drawings.
  double odd_line;         ///< For a line of such words.
  double odd_plain_word;   ///< For each ASCII word on that line.
  double odd_lone_letter;  ///< For a word of one letter.
  double odd_start;        ///< For the first letter of a script in a word.
  double odd_letter;       ///< For a letter in the script and case of the one before.
  double odd_accent;       ///< The same for a Latin letter beyond ASCII, of which there are far more.
  double odd_ideograph;    ///< The most for an ideograph, since tables have the rare ones too.
  double odd_kana;         ///< For a half-width kana, in which old records have their names.
  double odd_row;          ///< For a row of one language's accented letters, besides the choice of each.
  double odd_related;      ///< For the same base letter again, the next in the alphabet, or a sign that the word has.
  double odd_ascending;    ///< For a letter a little later in the alphabet.
  double odd_sign;         ///< The most for a new sign.
  double odd_next_sign;    ///< The same for each after the first, in a formula or an ornament without letters.
  double odd_break;        ///< For a change of case or script, or between letters and signs.
  double odd_mojibake;     ///< For a word that the commonest misreading could have left, or with a C1 control.
  double telltale_pair;    ///< The same in any language, if it has a pair that correct text does not.
  double odd_result;       ///< For a word of UTF-8 to be odd once it is repaired. One in a legacy encoding may not be.

  // How unlikely a misreading is, beyond the shares of its two encodings.
  double written_share, read_share;  ///< Factors on the costs of those shares.
  double unused_encoding;            ///< For a language that is not known to have been written in the encoding.
  double commonest_margin, utf8_margin, legacy_margin, utf16_margin;
  double twin_reader;      ///< Added to a misreading of UTF-8 where the commonest explains the text too.
  double odd_punctuation;  ///< Added for C1 controls that give signs where none belong.
  double single_sign;      ///< Added to a rarer misreading of UTF-8 that gives one sign for two, and nothing else.
  double letter_and_sign;  ///< Added to one that only joins the last letters of words with the signs behind them.
  double letter_to_sign;   ///< Added to a legacy misreading that only turns a letter at the edge of words into a sign.
  double short_margin;     ///< The most that is added to a legacy misreading for a line of few letters.
  double usual_spelling;   ///< Added to it if the line as it stands has only its language's letters, in usual places,
  double unusual_result;   ///< and if its repair has not.

  // What an explanation has to assume besides.
  double utf8_switch, legacy_switch;  ///< For each change between garbled and correct words in a line.
  double typical_switch;              ///< The same for Western and Greek letters and signs in the commonest misreading.
  double stray_letter, stray_sign;    ///< For a correct character inside a garbled word.
  double broken_word;                 ///< For a word in which a small letter becomes a sign.
  double glued_digit;                 ///< For a word of an alphabet that it gives right beside a digit.
  double rare_result;                 ///< A factor on how rare the characters are that a word of UTF-8 gives.
  double common_effect, rare_effect;  ///< Once a line: for a lost byte or space, and for any other side effect.
  double each_effect;                 ///< At each place of a side effect.
  double question_mark;               ///< Besides, for taking `?` for a lost byte.

  // The rivals "another explanation" and "damage that we do not know".
  double lead;                            ///< By how much the winner must beat the runner-up.
  double fit_ratio;                       ///< How many times its language's usual cost a repair may cost,
  double ideograph_fit_ratio;             ///< (or this many in East Asian text, which varies less)
  double fit_slack, fit_slack_per_trail;  ///< plus this, and this for each trail byte of UTF-8.
  double fit_slack_per_letter;            ///< For each different accented letter, if all are the language's own.
  double spoiled_word;                    ///< The most that a legacy repair may make an ordinary word worse.
  double row_gain;  ///< What it must gain to give ordinary words letters that the file's language lacks.
  double substitution, utf8_substitution;  ///< The most that putting another letter for a character may gain.
  double usual_substitution;               ///< Added to that if the repair has only its language's letters.
  double file_substitution;                ///< The same in many lines together.
  double misplaced, well_placed;  ///< Added to that gain for each word in which it is out of place, or else taken off.
};

inline constexpr Weights fitted_weights{
#include "text/repair/weights.inc"
};

}  // namespace charsift::repair
