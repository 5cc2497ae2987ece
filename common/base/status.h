/** @file
 *  What the command, and a simulated program that is stopped, exit with. */
#pragma once

typedef enum exit_status {
    STATUS_OK = 0,       /**< Clean, or passed. */
    STATUS_FAILED = 1,   /**< Findings, failed tests, or the program itself failed. */
    STATUS_USAGE = 2,    /**< Wrong usage, or the program does not compile. */
    STATUS_UNJUDGED = 3, /**< Could not judge: unsupported, a limit, or a fault of the machine. */
} exit_status;
