#include "show/expression.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/status.h"
#include "base/suggest.h"

#include <muParserDLL.h>
#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS
#define SPACES " \t\r\n"

static double floored_mod(double x, double y) {
    return x - y * floor(x / y);
}

static double fract(double x) {
    return x - floor(x);
}

static double clamp(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

static double lerp(double a, double b, double t) {
    return a + (b - a) * t;
}

static double smoothstep(double edge0, double edge1, double x) {
    double t = clamp((x - edge0) / (edge1 - edge0), 0, 1);
    return t * t * (3 - 2 * t);
}

static double choose(double condition, double a, double b) {
    return condition != 0 ? a : b;
}

static double bin(void *user, double x) {
    const float *bands = ((const scope *)user)->signals.spectrum;
    double place = clamp(x, 0, 1) * (KILN_SPECTRUM_BANDS - 1);
    int below = MIN((int)place, KILN_SPECTRUM_BANDS - 2);
    return lerp(bands[below], bands[below + 1], place - below);
}

static double hash(void *user, double x) {
    uint64_t bits;
    x = x == 0 || isnan(x) ? 0 : x;
    memcpy(&bits, &x, sizeof bits);
    uint32_t salt = ((const scope *)user)->salt ^ 0x48415348U;
    return hash_mix((uint32_t)bits ^ hash_mix((uint32_t)(bits >> 32) ^ hash_mix(salt))) / 0x1p32;
}

static double noise(void *user, double x) {
    return lerp(hash(user, floor(x)), hash(user, floor(x) + 1), smoothstep(0, 1, fract(x)));
}

typedef enum word_kind {
    SIGNAL,
    CONSTANT,
    FUNCTION,
} word_kind;

typedef struct word {
    const char *name;
    word_kind kind;
    size_t offset;
    double value;
    muFun1_t of_one;
    muFun2_t of_two;
    muFun3_t of_three;
    muFunUserData1_t of_scope;
} word;

#define SIGNAL_WORD(name) #name, SIGNAL, .offset = offsetof(scope, signals.name)

static const word words[] = {
    {SIGNAL_WORD(time)},
    {SIGNAL_WORD(bass)},
    {SIGNAL_WORD(mid)},
    {SIGNAL_WORD(treb)},
    {SIGNAL_WORD(onset)},
    {SIGNAL_WORD(bass_raw)},
    {SIGNAL_WORD(mid_raw)},
    {SIGNAL_WORD(treb_raw)},
    {SIGNAL_WORD(onset_raw)},
    {SIGNAL_WORD(beat)},
    {SIGNAL_WORD(beat_index)},
    {SIGNAL_WORD(time_since_beat)},
    {SIGNAL_WORD(bar)},
    {SIGNAL_WORD(tempo)},
    {SIGNAL_WORD(beat_in_bar)},
    {SIGNAL_WORD(bar_index)},
    {SIGNAL_WORD(bar_phase)},
    {"population", SIGNAL, .offset = offsetof(scope, population)},
    {"pi", CONSTANT, .value = PI},
    {"tau", CONSTANT, .value = 2 * PI},
    {"sin", FUNCTION, .of_one = sin},
    {"cos", FUNCTION, .of_one = cos},
    {"abs", FUNCTION, .of_one = fabs},
    {"floor", FUNCTION, .of_one = floor},
    {"fract", FUNCTION, .of_one = fract},
    {"sqrt", FUNCTION, .of_one = sqrt},
    {"log", FUNCTION, .of_one = log},
    {"exp", FUNCTION, .of_one = exp},
    {"min", FUNCTION, .of_two = fmin},
    {"max", FUNCTION, .of_two = fmax},
    {"pow", FUNCTION, .of_two = pow},
    {"mod", FUNCTION, .of_two = floored_mod},
    {"clamp", FUNCTION, .of_three = clamp},
    {"lerp", FUNCTION, .of_three = lerp},
    {"smoothstep", FUNCTION, .of_three = smoothstep},
    {"select", FUNCTION, .of_three = choose},
    {"bin", FUNCTION, .of_scope = bin},
    {"hash", FUNCTION, .of_scope = hash},
    {"noise", FUNCTION, .of_scope = noise},
};

static const word *find_word(const char *name) {
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcmp(words[i].name, name) == 0)
            return &words[i];
    return NULL;
}

kiln_status expression_check_name(const char *name) {
    if (!*name || strspn(name, DIGITS) > 0 || name[strspn(name, NAME_LETTERS)] ||
        strlen(name) > KILN_MAX_PRESET_NAME)
        return FAIL(KILN_ERROR_ARGUMENT, "a name has up to %d letters, digits and '_', with no digit first",
                    KILN_MAX_PRESET_NAME);
    return find_word(name)
               ? FAIL(KILN_ERROR_ARGUMENT, "expressions already have '%s'; choose another name", name)
               : KILN_OK;
}

static void define_word(void *parser, const word *known, scope *names) {
    if (known->kind == SIGNAL)
        mupDefineVar(parser, known->name, (double *)((char *)names + known->offset));
    else if (known->kind == CONSTANT)
        mupDefineConst(parser, known->name, known->value);
    else if (known->of_one)
        mupDefineFun1(parser, known->name, known->of_one, true);
    else if (known->of_two)
        mupDefineFun2(parser, known->name, known->of_two, true);
    else if (known->of_three)
        mupDefineFun3(parser, known->name, known->of_three, true);
    else // Were it optimisable, bin(0.5) would be worked out once and for all.
        mupDefineFunUserData1(parser, known->name, known->of_scope, names, false);
}

typedef struct compilation {
    scope *names;
    int visible;
    expression *compiled;
    char source[KILN_MAX_EXPRESSION_LENGTH + 1];
    size_t length;
} compilation;

static kiln_status define_variable(const compilation *job, const char *name) {
    suggestion nearest = {.typed = name};
    for (int i = 0; i < job->names->variable_count; i++) {
        variable *each = &job->names->variables[i];
        suggestion_offer(&nearest, each->name);
        if (strcmp(each->name, name) != 0)
            continue;
        if (i >= job->visible)
            return FAIL(KILN_ERROR_ARGUMENT, "'%s' is not set yet; a variable can use only those above it",
                        name);
        mupDefineVar(job->compiled->parser, name, &each->value);
        return KILN_OK;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++)
        suggestion_offer(&nearest, words[i].name);
    return FAIL(KILN_ERROR_ARGUMENT, "unknown name '%s'%s", name, suggestion_phrase(&nearest));
}

static kiln_status define_name(const compilation *job, const char *name, bool called) {
    const word *known = find_word(name);
    if (known)
        define_word(job->compiled->parser, known, job->names);
    else
        TRY(define_variable(job, name));
    if (called != (known && known->kind == FUNCTION))
        return FAIL(KILN_ERROR_ARGUMENT,
                    called ? "'%s' is not a function; put * before the bracket to multiply"
                           : "'%s' is a function; put its arguments in brackets",
                    name);
    job->compiled->reads_population |= strcmp(name, "population") == 0;
    return KILN_OK;
}

static size_t number_length(const char *text) {
    size_t length = strspn(text, DIGITS ".");
    if (length == 0 || (text[length] != 'e' && text[length] != 'E'))
        return length;
    size_t digits_at = length + 1 + (text[length + 1] == '-' || text[length + 1] == '+');
    size_t digits = strspn(text + digits_at, DIGITS);
    return digits > 0 ? digits_at + digits : length;
}

static kiln_status measure_operator(const char *text, size_t *length) {
    *length = text[1] == '=' && strchr("<>=!", *text) ? 2 : 1;
    if (*length == 1 && *text == '=')
        return FAIL(KILN_ERROR_ARGUMENT, "'=' is not an operator; use == to compare");
    if (*length == 2 || strchr("+-*/^(),<>&|?:" SPACES, *text))
        return KILN_OK;
    while ((text[*length] & 0xC0) == 0x80)
        ++*length;
    return FAIL(KILN_ERROR_ARGUMENT, "'%.*s' has no meaning in an expression%s", (int)*length, text,
                *text == '%' ? "; use mod(a, b)" : "");
}

/// Defines the names that the text uses. Left to itself, muparser would take `=` for an assignment, refuse a
/// space before a function's bracket, and suggest nothing for an unknown name.
static kiln_status scan(compilation *job, const char *text) {
    while (*text) {
        size_t length = number_length(text), skipped = 0;
        if (length == 0 && (length = strspn(text, NAME_LETTERS)) > 0) {
            char name[KILN_MAX_PRESET_NAME + 2];
            snprintf(name, sizeof name, "%.*s", (int)length, text);
            size_t spaces = strspn(text + length, SPACES);
            bool called = text[length + spaces] == '(';
            skipped = called ? spaces : 0;
            TRY(define_name(job, name, called));
        } else if (length == 0) {
            TRY(measure_operator(text, &length));
        }
        memcpy(job->source + job->length, strchr(SPACES, *text) ? " " : text, length);
        job->length += length;
        text += length + skipped;
    }
    return KILN_OK;
}

static kiln_status parse(compilation *job, const char *text) {
    void *parser = job->compiled->parser;
    mupClearFun(parser);
    mupClearConst(parser);
    TRY(scan(job, text));
    mupSetExpr(parser, job->source);
    // Only evaluating parses it.
    int results = 0;
    mupEvalMulti(parser, &results);
    if (mupError(parser))
        return FAIL(KILN_ERROR_ARGUMENT, "cannot read \"%.200s\": %s", job->source, mupGetErrorMsg(parser));
    if (results != 1)
        return FAIL(KILN_ERROR_ARGUMENT,
                    "a comma only separates a function's arguments; write decimals with a point, as in 0.5");
    return KILN_OK;
}

kiln_status expression_compile(const char *text, scope *names, int visible, expression *compiled) {
    *compiled = (expression){0};
    if (strlen(text) > KILN_MAX_EXPRESSION_LENGTH)
        return FAIL(KILN_ERROR_ARGUMENT, "the expression has over %d characters; split it up with [vars]",
                    KILN_MAX_EXPRESSION_LENGTH);
    if (!text[strspn(text, SPACES)])
        return FAIL(KILN_ERROR_ARGUMENT, "the expression is empty");
    compiled->parser = mupCreate(muBASETYPE_FLOAT);
    if (!compiled->parser)
        return FAIL_MEMORY();
    kiln_status status =
        parse(&(compilation){.names = names, .visible = visible, .compiled = compiled}, text);
    if (status != KILN_OK)
        expression_destroy(compiled);
    return status;
}

void expression_destroy(expression *compiled) {
    if (compiled->parser)
        mupRelease(compiled->parser);
    *compiled = (expression){0};
}

double expression_evaluate(const expression *compiled) {
    return compiled->parser ? mupEval(compiled->parser) : compiled->constant;
}
