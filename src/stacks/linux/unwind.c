/* Turns the copied stacks into the addresses of their frames, with libdw in a worker. It reads only the loaded
 * files, never a debug file. */
#include "stacks/linux/unwind.h"

#include "stacks/linux/module_files.h"
#include "stacks/linux/worker.h"

typedef struct finding {
    enum { FOUND_FRAME, FOUND_BUILD_ID, FOUND_NO_FILE, FOUND_DAMAGE } kind;
    uint32_t index; /* of the thread or the module */
    uint32_t at_signal;
    uint64_t address;
    char build_id[STACKS_BUILD_ID_SIZE];
} finding;

typedef struct unwinding {
    const elfutils *dw;
    const stack_snapshot *snapshot;
    const thread_copy *const *copies;
    const stacks *known;
    /* The rest is the worker's. */
    const worker *self;
    uint32_t thread;
    stack_registers start;
    size_t frames_seen, frames_found;
    bool starts_in_caller, read_failed;
} unwinding;

/* ---- In the worker ---- */

static void tell(const unwinding *u, finding found)
{
    worker_add(u->self, &found);
}

static int open_loaded_file(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base, char **path,
                            Elf **elf)
{
    (void)module, (void)name, (void)path;
    const unwinding *u = *user;
    int32_t index = stacks_module_at(u->known, base);
    *elf = module_loaded_file(u->dw, u->snapshot, &u->snapshot->space.files[index]);
    if (!*elf) {
        tell(u, (finding){.kind = FOUND_NO_FILE, .index = (uint32_t)index});
    }
    return -1;
}

static int open_no_debug_file(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                              const char *path, const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)user, (void)name, (void)base, (void)path, (void)link, (void)checksum, (void)found;
    return -1;
}

/* AArch64 may sign a return address in its top bits. */
static uint64_t unsigned_pointer(const unwinding *u, uint64_t value)
{
    uint64_t bare = value & ((UINT64_C(1) << 48) - 1);
    return u->start.machine == STACK_MACHINE_AARCH64 && address_space_is_code(&u->snapshot->space, bare) ? bare
                                                                                                         : value;
}

/* libdw looks a return address up by the byte before it. Newer kernels start the unwind table of a 32-bit signal
 * return at the very address, so libdw is given the byte after. */
static bool is_i386_signal_return(const unwinding *u, uint64_t address)
{
    static const uint8_t plain[] = {0x58, 0xb8, 0x77, 0, 0, 0}, with_info[] = {0xb8, 0xad, 0, 0, 0, 0xcd};
    const memory_copy *vdso = &u->snapshot->vdso;
    uint64_t at = address - vdso->address;
    return u->start.machine == STACK_MACHINE_I386 && at < vdso->size && vdso->size - at >= sizeof plain &&
           (memcmp(vdso->bytes + at, plain, sizeof plain) == 0 ||
            memcmp(vdso->bytes + at, with_info, sizeof with_info) == 0);
}

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *out, void *argument)
{
    (void)dwfl;
    unwinding *u = argument;
    const thread_copy *thread = u->copies[u->thread];
    const memory_copy *copies[] = {&thread->stack, &thread->interrupted_stack};
    size_t word = stack_word_bytes(&u->start);
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        if (copies[i]->size >= word && address - copies[i]->address <= copies[i]->size - word) {
            *out = unsigned_pointer(u, stack_word(copies[i]->bytes + (address - copies[i]->address), word));
            *out += is_i386_signal_return(u, *out);
            return true;
        }
    }
    u->read_failed = true;
    return false;
}

static pid_t list_no_thread(Dwfl *dwfl, void *argument, void **thread_argument)
{
    (void)dwfl, (void)argument, (void)thread_argument;
    return 0;
}

static bool get_thread(Dwfl *dwfl, pid_t id, void *argument, void **thread_argument)
{
    (void)dwfl, (void)id;
    *thread_argument = argument;
    return true;
}

static const struct {
    uint16_t elf_machine;
    uint8_t register_count, sp_number;
} machines[] = {[STACK_MACHINE_X86_64] = {EM_X86_64, 16, 7},
                [STACK_MACHINE_I386] = {EM_386, 8, 4},
                [STACK_MACHINE_AARCH64] = {EM_AARCH64, 32, 31}};

enum { AARCH64_LINK_REGISTER = 30 };

static bool set_registers(Dwfl_Thread *thread, void *argument)
{
    const unwinding *u = argument;
    Dwarf_Word general[STACK_GENERAL_REGISTERS];
    memcpy(general, u->start.general, sizeof general);
    general[machines[u->start.machine].sp_number] = u->start.sp;
    general[AARCH64_LINK_REGISTER] = unsigned_pointer(u, general[AARCH64_LINK_REGISTER]);
    u->dw->dwfl_thread_state_register_pc(thread, u->start.pc);
    return u->dw->dwfl_thread_state_registers(thread, 0, machines[u->start.machine].register_count, general);
}

static int take_frame(Dwfl_Frame *frame, void *argument)
{
    unwinding *u = argument;
    bool is_first = u->frames_seen++ == 0;
    bool is_exact = false;
    Dwarf_Addr pc = 0;
    /* This unwinds the frame too, to learn whether it is a signal's. */
    u->read_failed = false;
    u->dw->dwfl_frame_pc(frame, &pc, &is_exact);
    if (!is_first && !address_space_is_code(&u->snapshot->space, pc - !is_exact)) {
        u->read_failed = true;
        return DWARF_CB_ABORT;
    }
    /* The caller has the very first frame already. */
    if (!is_first || u->starts_in_caller) {
        u->frames_found++;
        pc += is_first - is_i386_signal_return(u, pc - 1);
        tell(u, (finding){.index = u->thread, .address = pc, .at_signal = is_exact && !is_first});
    }
    const thread_copy *thread = u->copies[u->thread];
    if (u->frames_seen > (thread->crashed || thread->presents ? STACKS_MAX_FRAMES : STACKS_MAX_OTHER_FRAMES)) {
        u->read_failed = false;
        return DWARF_CB_ABORT;
    }
    return DWARF_CB_OK;
}

/* After a call through a bad pointer, or in a leaf with no unwind table, the return address is still where the
 * call put it. The new pc is inside the call instruction, since libdw takes the first one for exact. */
static bool step_back_to_caller(unwinding *u)
{
    uint64_t returns_to = unsigned_pointer(u, u->start.general[AARCH64_LINK_REGISTER]);
    if (u->start.machine != STACK_MACHINE_AARCH64) {
        returns_to = read_word(NULL, u->start.sp, &returns_to, u) ? returns_to : 0;
        u->start.sp += stack_word_bytes(&u->start);
    }
    u->start.pc = returns_to - 1;
    return address_space_is_code(&u->snapshot->space, u->start.pc);
}

/* libdw learns the machine from an ELF header. The game's own may be gone, and under Wine there are two kinds. */
static Elf *header_of(const elfutils *dw, const stack_registers *registers)
{
    static Elf64_Ehdr headers[COUNT_OF(machines)];
    Elf64_Ehdr *header = &headers[registers->machine];
    *header = (Elf64_Ehdr){.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3,
                                       stack_word_bytes(registers) == 8 ? ELFCLASS64 : ELFCLASS32, ELFDATA2LSB,
                                       EV_CURRENT},
                           .e_type = ET_CORE,
                           .e_machine = machines[registers->machine].elf_machine,
                           .e_version = EV_CURRENT};
    return dw->elf_memory((char *)header, sizeof *header);
}

static Dwfl *begin_libdw(unwinding *u)
{
    static const Dwfl_Callbacks files = {.find_elf = open_loaded_file, .find_debuginfo = open_no_debug_file};
    static const Dwfl_Thread_Callbacks threads = {.next_thread = list_no_thread,
                                                  .get_thread = get_thread,
                                                  .memory_read = read_word,
                                                  .set_initial_registers = set_registers};
    Dwfl *dwfl = u->dw->dwfl_begin(&files);
    for (size_t i = 0; dwfl && i < u->known->module_count; i++) {
        const stack_module *known = &u->known->modules[i];
        Dwfl_Module *module = u->dw->dwfl_report_module(dwfl, known->name, known->base, known->base + known->size);
        void **user = NULL;
        if (u->dw->dwfl_module_info(module, &user, NULL, NULL, NULL, NULL, NULL, NULL)) {
            *user = u;
        }
    }
    bool ready = dwfl && u->dw->dwfl_report_end(dwfl, NULL, NULL) == 0 &&
                 u->dw->dwfl_attach_state(dwfl, header_of(u->dw, &u->start), 1, &threads, u);
    return ready ? dwfl : NULL;
}

/* False if the stack ends before its outermost frame. */
static bool walk(unwinding *u, Dwfl *dwfl)
{
    u->frames_seen = u->frames_found = 0;
    if (!address_space_is_code(&u->snapshot->space, u->start.pc)) {
        return false;
    }
    u->dw->dwfl_getthread_frames(dwfl, 1, take_frame, u);
    return !u->read_failed;
}

static void unwind_one(unwinding *u, Dwfl *sessions[COUNT_OF(machines)])
{
    u->start = u->copies[u->thread]->registers;
    if (!stack_word_bytes(&u->start)) {
        return;
    }
    Dwfl **dwfl = &sessions[u->start.machine];
    *dwfl = *dwfl ? *dwfl : begin_libdw(u);
    u->starts_in_caller = false;
    bool whole = *dwfl && walk(u, *dwfl);
    if (*dwfl && u->frames_found == 0 && step_back_to_caller(u)) {
        u->starts_in_caller = true;
        whole = walk(u, *dwfl);
    }
    if (!whole) {
        tell(u, (finding){.kind = FOUND_DAMAGE, .index = u->thread});
    }
}

static void unwind_all(const worker *self, const void *argument)
{
    unwinding u = *(const unwinding *)argument;
    u.self = self;
    Dwfl *sessions[COUNT_OF(machines)] = {0};
    for (u.thread = 0; u.thread < u.known->thread_count; u.thread++) {
        unwind_one(&u, sessions);
    }
    for (uint32_t i = 0; i < u.known->module_count; i++) {
        if (!u.known->modules[i].build_id[0]) {
            finding found = {.kind = FOUND_BUILD_ID, .index = i};
            elf_build_id(u.dw, module_loaded_file(u.dw, u.snapshot, &u.snapshot->space.files[i]), found.build_id);
            tell(&u, found);
        }
    }
}

/* ---- In the recorder ---- */

static void take_finding(finding *found, stacks *out)
{
    stack_thread *thread = found->index < out->thread_count ? &out->threads[found->index] : NULL;
    stack_module *module = found->index < out->module_count ? &out->modules[found->index] : NULL;
    if (found->kind == FOUND_FRAME && thread) {
        stacks_add_frame(thread, &(stack_frame){.address = found->address,
                                                .has_address = true,
                                                .module = stacks_module_at(out, found->address),
                                                .at_signal = found->at_signal != 0});
    } else if (found->kind == FOUND_DAMAGE && thread) {
        stacks_note(out, "%s ends early: it is damaged, deeper than the copy, or in code with no unwind tables",
                    thread->crashed    ? "the crashed thread's stack"
                    : thread->presents ? "the presenting thread's stack"
                                       : "a thread's stack");
    } else if (found->kind == FOUND_BUILD_ID && module) {
        found->build_id[sizeof found->build_id - 1] = '\0';
        text_copy(module->build_id, sizeof module->build_id, found->build_id);
    } else if (found->kind == FOUND_NO_FILE && module) {
        stacks_note(out, "the file of %s is gone, of another build or not ELF, so frames may be missing",
                    module->name);
    }
}

void unwind_threads(const elfutils *dw, const stack_snapshot *s, const thread_copy *const *copies,
                    int64_t deadline_ns, stacks *out)
{
    worker w;
    worker_start(&w,
                 &(worker_task){.run = unwind_all,
                                .argument = &(unwinding){.dw = dw, .snapshot = s, .copies = copies, .known = out},
                                .record_size = sizeof(finding),
                                .capacity = out->thread_count * (STACKS_MAX_FRAMES + 2) + 4 * out->module_count,
                                .kept = {s->root, s->program}});
    while (!worker_has_ended(&w, deadline_ns)) {
        os_sleep_ms(1);
    }
    if (w.end != WORKER_DONE) {
        stacks_note(out, "frames are missing: %s",
                    w.end == WORKER_LATE   ? "the game's files took too long to read"
                    : w.end == WORKER_DIED ? "a stack or one of the game's files is damaged"
                                           : "no process could be started to find them");
    }
    for (size_t i = 0; i < worker_count(&w); i++) {
        take_finding(worker_record(&w, i), out);
    }
    worker_free(&w);
}
