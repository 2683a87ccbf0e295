/* A stand-in for the kernel's GPIO character devices, preloaded under the real lgpio.
 *
 * The folder $STAND_IN_CHIP holds:
 *   gpiochipN  a chip, whose text is its label; chips whose label lacks "pinctrl-" are decoys
 *   lines      four rows of bytes by line: level, how it is claimed, held by someone else, overflows
 *   edgesN     a pipe into which the test writes line N's edge events
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/gpio.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LINES = 54, FILES = 1024, KERNEL_QUEUE = 16 };
enum { FREE, INPUT, OUTPUT, WATCHED };
enum { OTHER, CHIP, LINE };

static struct { volatile unsigned char level[LINES], claim[LINES], taken[LINES], overflows[LINES]; } *lines;
static struct { int kind, line; } files[FILES];
static __u64 line_flags[LINES];
static pid_t owner;

/* A child made by vfork shares this memory while it closes its copies of our files. */
static int kind_of(int fd) {
    return fd >= 0 && fd < FILES && files[fd].kind != OTHER && getpid() == owner ? files[fd].kind : OTHER;
}

static int fail(int reason) { errno = reason; return -1; }

static int open_in_folder(const char *name, int flags) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("STAND_IN_CHIP"), name);
    return syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC);
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if (strncmp(path, "/dev/gpiochip", 13)) return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    if (!lines) {
        owner = getpid();
        int fd = open_in_folder("lines", O_RDWR);
        lines = mmap(NULL, sizeof *lines, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        close(fd);
    }
    int fd = open_in_folder(path + strlen("/dev/"), O_RDONLY);
    if (fd >= 0) files[fd].kind = CHIP;
    return fd;
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

int close(int fd) {
    if (kind_of(fd) == LINE) {
        lines->claim[files[fd].line] = FREE;
        line_flags[files[fd].line] = 0;
    }
    if (kind_of(fd) != OTHER) files[fd].kind = OTHER;
    return syscall(SYS_close, fd);
}

/* Like the kernel, keep only a line's newest edges for a reader that comes late. */
ssize_t read(int fd, void *buffer, size_t size) {
    static ssize_t (*real_read)(int, void *, size_t);
    if (!real_read) real_read = dlsym(RTLD_NEXT, "read");
    ssize_t got = real_read(fd, buffer, size), kept = KERNEL_QUEUE * sizeof(struct gpio_v2_line_event);
    if (kind_of(fd) != LINE || got <= kept) return got;
    lines->overflows[files[fd].line]++;
    memmove(buffer, (char *)buffer + got - kept, kept);
    return kept;
}

static int request_line(struct gpio_v2_line_request *request, const char *label) {
    unsigned line = request->offsets[0];
    __u64 flags = request->config.flags;
    if (request->num_lines != 1 || line >= LINES || !strstr(label, "pinctrl-")) return fail(EINVAL);
    if (lines->taken[line] || line_flags[line]) return fail(EBUSY);
    char name[16];
    snprintf(name, sizeof name, "edges%u", line);
    int fd = request->fd = open_in_folder(name, O_RDWR | O_NONBLOCK);
    if (fd < 0) return -1;
    files[fd].kind = LINE;
    files[fd].line = line;
    line_flags[line] = flags | GPIO_V2_LINE_FLAG_USED;
    /* A button to ground makes both edges only against a pull-up; stamps must be monotonic. */
    __u64 needed = GPIO_V2_LINE_FLAG_EDGE_RISING | GPIO_V2_LINE_FLAG_EDGE_FALLING | GPIO_V2_LINE_FLAG_BIAS_PULL_UP;
    int watched = (flags & (needed | GPIO_V2_LINE_FLAG_EVENT_CLOCK_REALTIME)) == needed;
    if (flags & GPIO_V2_LINE_FLAG_OUTPUT) lines->level[line] = 0;
    lines->claim[line] = flags & GPIO_V2_LINE_FLAG_OUTPUT ? OUTPUT : watched ? WATCHED : INPUT;
    return 0;
}

static int chip_ioctl(int fd, unsigned long request, void *argument) {
    char label[GPIO_MAX_NAME_SIZE] = "";
    if (pread(fd, label, sizeof label - 1, 0) < 0) return -1;
    if (request == GPIO_GET_CHIPINFO_IOCTL) {
        struct gpiochip_info *info = argument;
        strcpy(info->name, "gpiochip");
        strcpy(info->label, label);
        info->lines = LINES;
        return 0;
    }
    if (request == GPIO_V2_GET_LINEINFO_IOCTL) {
        struct gpio_v2_line_info *info = argument;
        if (info->offset >= LINES) return fail(EINVAL);
        info->flags = line_flags[info->offset] ? line_flags[info->offset] : GPIO_V2_LINE_FLAG_INPUT;
        return 0;
    }
    return request == GPIO_V2_GET_LINE_IOCTL ? request_line(argument, label) : fail(ENOTTY);
}

static int line_ioctl(int line, unsigned long request, struct gpio_v2_line_values *values) {
    if (request == GPIO_V2_LINE_GET_VALUES_IOCTL) values->bits = lines->level[line];
    else if (request == GPIO_V2_LINE_SET_VALUES_IOCTL) lines->level[line] = values->bits & 1;
    else return fail(ENOTTY);
    return 0;
}

int ioctl(int fd, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (kind_of(fd) == CHIP) return chip_ioctl(fd, request, argument);
    if (kind_of(fd) == LINE) return line_ioctl(files[fd].line, request, argument);
    return syscall(SYS_ioctl, fd, request, argument);
}
