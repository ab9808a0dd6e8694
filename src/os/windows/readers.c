/* Who may read a file, on Windows. */
#include "os/readers.h"

#include "os/windows/win32.h"

#include <aclapi.h>

/* SetNamedSecurityInfo would, under Wine, add what the folder hands down. */
static bool set_only_list(const win_path *file, ACL *list)
{
    SECURITY_DESCRIPTOR descriptor;
    return InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION) &&
           SetSecurityDescriptorDacl(&descriptor, TRUE, list, FALSE) &&
           SetSecurityDescriptorControl(&descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED) &&
           SetFileSecurityW(file->text, DACL_SECURITY_INFORMATION, &descriptor);
}

bool os_copy_readers(const char *original, const char *copy)
{
    win_path from;
    win_path to;
    if (!win_path_from(original, &from) || !win_path_from(copy, &to)) {
        return false;
    }
    wchar_t us[] = L"CURRENT_USER";
    /* Retention must be able to delete the copy of a file that we may only read. */
    EXPLICIT_ACCESS_W ours = {.grfAccessPermissions = FILE_ALL_ACCESS,
                              .grfAccessMode = GRANT_ACCESS,
                              .Trustee = {.TrusteeForm = TRUSTEE_IS_NAME, .ptstrName = us}};
    PSECURITY_DESCRIPTOR descriptor = NULL;
    ACL *theirs = NULL;
    ACL *both = NULL;
    DWORD error = GetNamedSecurityInfoW(from.text, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &theirs,
                                        NULL, &descriptor);
    /* Only a parent may hand down an entry that is marked as inherited. */
    ACE_HEADER *entry;
    for (DWORD i = 0; !error && theirs && GetAce(theirs, i, (void **)&entry); i++) {
        entry->AceFlags &= (BYTE)~INHERITED_ACE;
    }
    error = error ? error : SetEntriesInAclW(1, &ours, theirs, &both);
    if (!error && !set_only_list(&to, both)) {
        error = GetLastError();
    }
    LocalFree(both);
    LocalFree(descriptor);
    return !error || win_fail(error);
}
