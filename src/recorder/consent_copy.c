/* Copies a game's consent from the channel to the directory. */
#include "recorder/consent_copy.h"

#include "channel/privacy.h"
#include "store/consent.h"

bool consent_copy_update(consent_copy *copy, const channel *c, recorder_state *state)
{
    const settings *s = channel_settings(c);
    bool allowed = channel_upload_allowed(c, !copy->is_known || copy->allowed);
    /* `run` begins with a yes, but only a game can lift a hold. */
    bool is_games_word = !allowed || !s->launched || state_has_linked_game(state);
    if (!is_games_word || (copy->is_known && allowed == copy->allowed)) {
        return false;
    }
    consent_change change = allowed ? CONSENT_ALLOW : copy->is_known ? CONSENT_WITHDRAW : CONSENT_HOLD;
    *copy = (consent_copy){true, allowed};
    bool is_stored = channel_consent_is_stored(c, allowed);
    consent_file *file = consent_open(s->directory, !allowed && !is_stored);
    if (!is_stored && !consent_change_to(file, change) && !allowed) {
        problem why;
        problem_set_os(&why, "cannot write %s/" CONSENT_FILE ", so other recordings there may still upload",
                       s->directory);
        state_error(state, "%s", why.text);
    }
    if (!allowed) {
        consent_sync(file);
    }
    consent_close(file);
    return !allowed;
}
